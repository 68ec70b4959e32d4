import fc from "fast-check";
import { expect, test } from "vitest";
import { judgeRun, judgeSeeds, parseExpectation } from "../../src/scenario/expectation.js";
import { parseScenario } from "../../src/scenario/load.js";
import { BASE, refusals } from "./support.js";

test.each([
  ["amplification<=1.2x", { operator: "<=", limit: 1.2, seedShare: 1 }],
  ["effectiveDowntime < 1m30s", { limit: 90 }],
  ["latency.p99 ≤ 250 ms", { operator: "<=", limit: 0.25 }],
  ["effectiveDowntime == 0", { limit: 0 }],
  ["successRate >= 99.9%", { limit: 0.999 }],
  ["successRate >= 0.999", { limit: 0.999 }],
  ["peakRate < 6,000/min", { limit: 100 }],
  ["cost < $1,200.50", { limit: 1200.5 }],
  ["logs.bytes < 2KB", { limit: 2048 }],
  ["recovered == true in 90% of seeds", { limit: 1, seedShare: 0.9 }],
  ["alerts.errors.lead > -5s", { limit: -5 }],
  ["services.決済 API.attempts != 3", { metric: "services.決済 API.attempts", operator: "!=" }],
  ["services.a->b in 5% of seeds.attempts > 3", { metric: "services.a->b in 5% of seeds.attempts", seedShare: 1 }],
])("reads %s", (text, parts) => expect(parseExpectation(text)).toMatchObject(parts));

test.each([
  ["effectiveDowntime < 60", /needs a unit/],
  ["peakRate < 500", /needs a unit/],
  ["successRate > 99", /write 99%/],
  ["attempts < 5s", /not a number/],
  ["attempts > -1", /negative/],
  ["recovered == 2", /1 or 0/],
  ["recovered = 1", /unknown comparison/],
  ["recovered", /not an expectation/],
  ["1 < amplification < 2", /one comparison/],
  ["recovered == 1 in 0% of seeds", /never fail/],
  ["recovered == 1 in 1 of seeds", /percentage/],
  ["recovered == 1 in 9 of 10 seeds", /in 90% of seeds/],
  ["recovred == 1", /Did you mean "recovered"/],
])("refuses %s", (text, message) => expect(() => parseExpectation(text)).toThrow(message));

const run = (value, lowerBounds = []) => ({ seed: 1, metrics: { attempts: value }, lowerBounds });
const COMPARE = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
};

test("a value is compared plainly, a lower bound must hold for all above it, and nothing undefined holds", () => {
  const cases = fc.tuple(fc.constantFrom(...Object.keys(COMPARE)), fc.nat(4), fc.nat(4));
  const property = fc.property(cases, ([operator, actual, limit]) => {
    const holds = (each) => judgeRun(parseExpectation(`attempts ${operator} ${limit}`), each).holds;
    expect(holds(run(actual))).toBe(COMPARE[operator](actual, limit));
    const upwards = [0, 1, 2, 3, 4, 5].every((more) => COMPARE[operator](actual + more, limit));
    expect(holds(run(actual, ["attempts"]))).toBe(upwards);
    expect([null, undefined, Number.NaN].some((value) => holds(run(value)))).toBe(false);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("rounding in the last digit does not decide", () => {
  expect(judgeRun(parseExpectation("attempts <= 0.3"), run(0.1 + 0.2)).holds).toBe(true);
  expect(judgeRun(parseExpectation("attempts > 0.3"), run(0.1 + 0.2)).holds).toBe(false);
});

test.each([
  ["", 10, 10, true],
  ["", 9, 10, false],
  [" in 90% of seeds", 9, 10, true],
  [" in 90% of seeds", 4, 5, false],
  [" in 7% of seeds", 7, 100, true],
  [" in 1% of seeds", 0, 0, false],
])("%j with %i of %i seeds good", (clause, good, seeds, holds) => {
  const runs = Array.from({ length: seeds }, (_, i) => run(i < good ? 1 : null));
  expect(judgeSeeds(parseExpectation(`attempts == 1${clause}`), runs)).toMatchObject({ holds, held: good });
});

test("a goal is held to the scenario's own metrics", () => {
  const loaded = parseScenario(BASE);
  expect(loaded.goal("services.db.attempts < 5").limit).toBe(5);
  expect(refusals(() => loaded.goal("services.dv.attempts < 5"))[0]).toMatch(/^--goal .*"services.db.attempts"\?/);
});
