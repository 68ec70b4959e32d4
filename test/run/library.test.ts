import { describe, expect, test } from "vitest";
import { check, compare, InputError, simulate } from "../../src/index.js";
import { flaky, outage } from "../support/small-scenarios.js";

const RETRY = "clients.app.calls.server.retry";
const VARIANTS = `variants:\n  once: { ${RETRY}.attempts: 1 }\n  same: {}\n`;
const labels = ({ entries }) => entries.map(({ label }) => label);

describe("simulate", () => {
  test("means and intervals meet the closed form, and the control meets the same arrivals", async () => {
    const { metrics, intervals, control, bands, seeds } = await simulate(flaky(), {
      seeds: 20,
      seed: 5,
      control: true,
    });
    expect(seeds).toEqual(Array.from({ length: 20 }, (_, i) => 5 + i));
    expect(metrics.amplification).toBeCloseTo(1.75, 1);
    expect(intervals.successRate[0]).toBeLessThan(0.878);
    expect(intervals.successRate[1]).toBeGreaterThan(0.872);
    expect(control.metrics).toMatchObject({ amplification: 1, operations: metrics.operations });
    const { low, mean, high } = bands.attempts;
    expect(mean.every((value, i) => low[i] < value && value < high[i] && Math.abs(value - 175) < 20)).toBe(true);
  });

  test("there is no control unless it is asked for and something retries", async () => {
    expect((await simulate(flaky())).control).toBeNull();
    expect((await simulate(flaky({ [`${RETRY}.attempts`]: 1 }), { control: true })).control).toBeNull();
  });

  test("a warning is located and given once, however many seeds give it", async () => {
    const { warnings } = await simulate(outage({ "clients.app.traffic.until": "5s" }), { seeds: 3 });
    expect(warnings).toMatchObject([{ file: "outage.yaml", line: 13, message: expect.stringContaining("touched no") }]);
  });
});

describe("compare", () => {
  test("a scenario meets its variants on ten paired seeds", async () => {
    const result = await compare(flaky({}, VARIANTS));
    expect(labels(result)).toEqual(["base", "once", "same"]);
    expect(result.seeds).toHaveLength(10);
    expect(result.best).toMatchObject({ amplification: ["once"], successRate: ["base", "same"] });
    expect(result.entries[1].differences.successRate.mean).toBeCloseTo(0.5 - 0.875, 1);
    expect(result.entries[2].differences.attempts.interval).toEqual([0, 0]);
  });

  test("scenarios with their own first seeds still share seeds, and get distinct labels", async () => {
    const result = await compare([flaky({ seed: 3 }), flaky({ seed: 9 })], { seeds: 2 });
    expect(result.entries.map(({ seeds }) => seeds)).toEqual([
      [3, 4],
      [3, 4],
    ]);
    expect(new Set(labels(result)).size).toBe(2);
    expect(result.best).toEqual({});
  });

  test("jitter halves the mean wait, and a missing backoff is added and stated", async () => {
    const result = await compare(flaky({ [`${RETRY}.attempts`]: 2 }), { jitter: ["none", "full"], seeds: 3 });
    expect(labels(result)).toEqual(["base", "jitter none", "jitter full"]);
    expect(result.notes.join()).toContain("base: 100ms");
    // A third of the successes waited once.
    const [, none, full] = result.entries.map(({ differences }) => differences["latency.mean"]?.mean);
    expect(none).toBeCloseTo(0.1 / 3, 2);
    expect(full).toBeCloseTo(0.05 / 3, 2);
  });

  test("a budget and a breaker can be added, alone and together", async () => {
    const result = await compare(outage(), { budget: { kind: "tokens", size: 50 }, breaker: true, seeds: 1 });
    expect(labels(result)).toEqual(["base", "budget", "breaker", "budget + breaker"]);
    const [base, budget, breaker, both] = result.entries.map(({ metrics }) => metrics);
    expect([base.attempts, budget.attempts]).toEqual([expect.closeTo(6000, -1), 4050]);
    expect(breaker["clients.app.calls.server.breaker.opens"]).toBeGreaterThan(0);
    expect(Object.keys(both).filter((name) => /refused\.(budget|breaker)/.test(name))).toHaveLength(2);
  });

  test("nothing to compare, or nothing for a policy to act on, is bad input", async () => {
    await expect(compare(flaky())).rejects.toThrow("nothing to compare");
    await expect(compare([])).rejects.toThrow(InputError);
    await expect(compare(flaky({ [`${RETRY}.attempts`]: 1 }), { budget: true })).rejects.toThrow("no call retries");
    await expect(compare(flaky(), { jitter: ["none", "ful"] })).rejects.toThrow('Did you mean "full"');
  });
});

describe("check", () => {
  const expecting = (lines, set = {}, more = "") => flaky(set, `expect: ${JSON.stringify(lines)}\n${more}`);

  test("each variant is held to the expectations in ten seeds", async () => {
    const { passed, cases } = await check(expecting(["amplification > 1.5"], {}, VARIANTS));
    expect(passed).toBe(false);
    expect(cases.map((each) => [each.label, each.passed])).toEqual([
      ["flaky", true],
      ["flaky (once)", false],
      ["flaky (same)", true],
    ]);
    expect(cases[1].expectations[0]).toMatchObject({
      held: 0,
      needed: 10,
      location: { file: "flaky.yaml", line: 12 },
      failure: { actual: 1, replay: "retrystorm run flaky.yaml --variant once --seed 1" },
    });
  });

  test("one bad seed fails a line unless the line allows for it, and is the one to replay", async () => {
    const { runs } = await simulate(flaky(), { seeds: 10 });
    const worst = runs.reduce((a, b) => (b.metrics.attempts > a.metrics.attempts ? b : a));
    const line = `attempts < ${worst.metrics.attempts}`;
    const [strict, lenient] = (await check(expecting([line, `${line} in 90% of seeds`]))).cases[0].expectations;
    expect(strict).toMatchObject({ holds: false, held: 9, failure: { seed: worst.seed } });
    expect(lenient).toMatchObject({ holds: true, failure: null });
  });

  test("it never passes by accident", async () => {
    await expect(check([])).rejects.toThrow(InputError);
    await expect(check([expecting(["attempts > 0"]), flaky()])).rejects.toThrow("nothing to check");
    const nothingSucceeds = { "services.server.errorRate": "100%" };
    expect((await check(expecting(["latency.p99 < 1h"], nothingSucceeds))).passed).toBe(false);
    expect((await check(expecting(["effectiveDowntime < 1h"], nothingSucceeds))).passed).toBe(false);
    const limited = await check(expecting(["attempts > 0"], {}, "variants: { tight: { limits.inFlight: 1 } }\n"));
    expect(limited.passed).toBe(false);
    expect(limited.cases.map(({ passed, refusal }) => [passed, Boolean(refusal)])).toEqual([
      [true, false],
      [false, true],
    ]);
  });
});
