import fc from "fast-check";
import { expect, test } from "vitest";
import { randomStream } from "../../src/kernel/random.js";
import { leaders } from "../../src/run/best.js";
import { differsFromZero, estimate, pairedDifference, tCritical95 } from "../../src/run/statistics.js";
import { summarise } from "../../src/run/summary.js";
import { runOf } from "../support/small-scenarios.js";

/** P(|T| < t) by Simpson's rule. With x = √n tan θ, Student's density is proportional to cos^(n−1) θ. */
function studentCoverage(t, n) {
  const area = (until) => {
    let total = 0;
    for (let i = 0; i <= 4000; i++) {
      total += (i % 4000 === 0 ? 1 : i % 2 ? 4 : 2) * Math.cos((until * i) / 4000) ** (n - 1);
    }
    return total * until;
  };
  return area(Math.atan(t / Math.sqrt(n))) / area(Math.PI / 2);
}

test("each critical value covers 95% of Student's distribution", () => {
  for (const n of [...Array.from({ length: 40 }, (_, i) => i + 1), 99, 1000]) {
    expect(studentCoverage(tCritical95(n), n), `${n} degrees of freedom`).toBeCloseTo(0.95, 4);
  }
});

test("Student's sleep data gives the published paired interval", () => {
  const first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2];
  const second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];
  const { mean, interval } = pairedDifference(second, first);
  expect(mean).toBeCloseTo(1.58, 10);
  expect(interval[0]).toBeCloseTo(0.7001, 3);
  expect(interval[1]).toBeCloseTo(2.4599, 3);
});

test("intervals from ten seeds hold the true mean 19 times in 20", () => {
  const random = randomStream(1, ["coverage"]);
  const misses = Array.from({ length: 4000 }, () =>
    differsFromZero(estimate(Array.from({ length: 10 }, () => random() + random() + random() - 1.5))),
  );
  expect(misses.filter(Boolean).length / 4000).toBeGreaterThan(0.038);
  expect(misses.filter(Boolean).length / 4000).toBeLessThan(0.062);
});

test("equal values have exactly that mean and no spread", () => {
  const property = fc.property(
    fc.double({ min: 1e-9, max: 1e9, noNaN: true }),
    fc.integer({ min: 2, max: 50 }),
    (x, n) => {
      expect(estimate(Array(n).fill(x))).toEqual({ mean: x, interval: [x, x], defined: n });
    },
  );
  fc.assert(property, { seed: 1 });
});

test("an undefined value is left out of a mean, not counted as zero, and the summary says so", () => {
  const summary = summarise([
    runOf(1, { recoveredAt: 10, cost: null, recovered: 1, "services.a.worstInstance": 3 }),
    runOf(2, { recoveredAt: 20, cost: null, recovered: 1, "services.a.worstInstance": 7 }),
    runOf(3, { recoveredAt: null, cost: null, recovered: 0, "services.a.worstInstance": 5 }, { ending: "stuck" }),
  ]);
  expect(summary.metrics).toMatchObject({ recoveredAt: 15, cost: null, "services.a.worstInstance": null });
  expect(summary.partial).toEqual({ recoveredAt: 2 });
  expect(summary.intervals.recovered).toEqual([0, 1]);
  expect(summary.endings).toMatchObject({ recovered: 2, stuck: 1 });
});

const best = (rows, metric = "effectiveDowntime", cutShort = []) => {
  const entries = Object.entries(rows).map(([label, values]) => ({
    label,
    ...summarise(
      values.map((v, i) => runOf(i, { [metric]: v }, { lowerBounds: cutShort.includes(label) ? [metric] : [] })),
    ),
  }));
  return leaders(entries, metric).map(({ label }) => label);
};

test("a small lead in every seed is real, however much the seeds differ", () => {
  expect(best({ a: [11, 51, 92, 31], b: [10, 50, 91, 30] })).toEqual(["b"]);
  expect(best({ a: [0.11, 0.51, 0.92], b: [0.1, 0.5, 0.91] }, "successRate")).toEqual(["a"]);
});

test("a lead that chance explains, a tie or one seed marks nothing", () => {
  expect(best({ a: [10, 50, 30, 20], b: [40, 10, 20, 30] })).toEqual([]);
  expect(best({ a: [5, 5], b: [5, 5] })).toEqual([]);
  expect(best({ a: [5], b: [500] })).toEqual([]);
});

test("rows that cannot be told apart share the lead over one that is worse", () => {
  expect(best({ a: [10, 12, 11], b: [12, 10, 12], c: [90, 91, 92] })).toEqual(["a", "b"]);
});

test("a value that is cut short, or missing in some seeds, can lose but not win", () => {
  expect(best({ a: [10, 10, 10], b: [20, 20, 20] }, "effectiveDowntime", ["a"])).toEqual([]);
  expect(best({ a: [10, 10, 10], b: [20, 20, 20] }, "effectiveDowntime", ["b"])).toEqual(["a"]);
  expect(best({ a: [10, 10, null], b: [20, 20, 20] }, "recoveredAt")).toEqual([]);
});

test("a sure but trivial lead marks nothing, though a tenth of the failures is not trivial", () => {
  expect(best({ a: [1020, 1020], b: [1021, 1021] })).toEqual([]);
  expect(best({ a: [0.999, 0.999], b: [0.9999, 0.9999] }, "successRate")).toEqual(["b"]);
});

test("the few fast successes of a system that collapsed do not win on latency", () => {
  const row = (p99, recovered) => summarise([1, 2].map((seed) => runOf(seed, { "latency.p99": p99, recovered })));
  const rows = [row(0.1, 0), row(0.2, 1), row(0.3, 1)];
  expect(leaders(rows, "latency.p99")).toEqual([rows[1]]);
});

test("nor does it win on anything else beside one that recovers, and unserved traffic is no merit", () => {
  const row = (metrics) => summarise([1, 2].map((seed) => runOf(seed, metrics)));
  const errors = [
    [0, 0],
    [5, 1],
    [9, 1],
  ].map(([usersWithErrors, recovered]) => row({ usersWithErrors, recovered }));
  expect(leaders(errors, "usersWithErrors")).toEqual([errors[1]]);
  expect(best({ a: [0.2, 0.2], b: [1, 1], c: [3, 3] }, "amplification")).toEqual(["a", "b"]);
});
