import { expect, test } from "vitest";
import { fillExponential } from "../../src/kernel/exponential.js";
import { randomStream } from "../../src/kernel/random.js";

test("draws follow exp(−x), from the top strip to beyond the start of the tail", () => {
  const draws = new Float64Array(4_000_000);
  fillExponential(draws, 1, randomStream(1, ["test"]));
  const edges = [0, 0.01, 0.03, 0.06, 0.1, 0.3, 1, 2, 3, 5, 7, 7.7, 9, 11, Infinity];
  for (let bin = 1; bin < edges.length; bin++) {
    const expected = draws.length * (Math.exp(-edges[bin - 1]) - Math.exp(-edges[bin]));
    const seen = draws.reduce((count, x) => count + (x >= edges[bin - 1] && x < edges[bin] ? 1 : 0), 0);
    expect(Math.abs(seen - expected), `below ${edges[bin]}`).toBeLessThan(4 * Math.sqrt(expected));
  }
});
