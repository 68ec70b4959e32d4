import { expect, test } from "vitest";
import { loadScenario, parseScenario, simulate, tune, tuneVerdict } from "../../src/index.js";
import { renderTune } from "../../src/report/terminal/studies.js";
import { terminalOf } from "../../src/report/terminal/text.js";
import { flaky, outage } from "../support/small-scenarios.js";
import { ATTEMPTS, RATE, STORM, storm } from "./support.js";

test("finds a policy within 10% of the payment provider's own 45 s", { timeout: 600_000 }, async () => {
  const result = await tune(loadScenario("payment-outage"));
  const [pick] = result.front;
  expect(result.finding).toBe("improved");
  expect(pick.metrics.effectiveDowntime).toBeLessThanOrEqual(49.5);
  expect(pick.metrics["services.payments.downtime"]).toBeLessThanOrEqual(49.5);
  expect(pick.metrics.successRate).toBeGreaterThan(result.today.metrics.successRate);
  // One compare is 60 runs.
  expect(result.runs).toBeLessThan(10 * 60);
  expect(result.front.length).toBeGreaterThan(1);
  expect(result.freshSeeds.filter((seed) => result.searchSeeds.includes(seed))).toEqual([]);
});

test("the printed variant loads and gives the printed figures, under a variant and settings too", async () => {
  const text = `${STORM}variants:\n  tuned:\n    ${RATE}: 40/s\n    clients.app.calls.server.retry.on: [timeout, 503]\n`;
  const loaded = parseScenario(text, { variant: "tuned", set: ["faults.0.for=10s"] });
  const result = await tune(loaded, { policies: 30, seeds: 3, jobs: 1 });
  const printed = renderTune(result, terminalOf()).split("\nvariants:\n")[1];
  const pasted = parseScenario(text + printed, { variant: "tuned-2" });
  expect(pasted.scenario.clients.app.calls.server.retry.on).toEqual(loaded.scenario.clients.app.calls.server.retry.on);
  const again = await simulate(pasted, { seed: result.freshSeeds[0], seeds: 3 });
  expect(again.metrics).toEqual(result.front[0].metrics);
  expect([result.today.metrics.recovered, again.metrics.recovered]).toEqual([0, 1]);
  expect(await tune(loaded, { policies: 30, seeds: 3, jobs: 3 })).toEqual(result);
});

test("never retrying cannot win, though it meets a goal on load best", async () => {
  const result = await tune(outage({ [ATTEMPTS]: 1 }), { goals: ["amplification <= 1.1"], policies: 40, seeds: 3 });
  expect(result.today).toMatchObject({ missedGoals: [], errorTrial: { passed: false }, confirmed: false });
  expect(result.errorTrial.withoutRetries).toBeCloseTo(0.95, 1);
  expect(result.finding).toBe("improved");
  for (const { overrides, metrics } of result.front) {
    expect(metrics.amplification).toBeLessThanOrEqual(1.1);
    const underErrors = await simulate(outage({ ...overrides, faults: [], "services.server.errorRate": "5%" }));
    expect(underErrors.metrics.successRate).toBeGreaterThan(0.97);
  }
});

test("a breaker that opens at the first error and stays open fails the trial", async () => {
  const breaker = { kind: "consecutive", failures: 1, openFor: "1h" };
  const result = await tune(outage({ "clients.app.calls.server.breaker": breaker }), {
    goals: ["amplification <= 2"],
    policies: 10,
    seeds: 1,
  });
  expect(result.today).toMatchObject({ missedGoals: [], errorTrial: { passed: false } });
});

test("says so when nothing meets the goals", async () => {
  // At 50% errors, 99% success takes at least 1.98 attempts for each operation.
  const result = await tune(flaky(), { goals: ["successRate >= 99%", "amplification <= 1.5"], policies: 20, seeds: 2 });
  expect(result.finding).toBe("unmet");
  expect(result.front.every(({ confirmed }) => !confirmed)).toBe(true);
  expect(tuneVerdict(result).headline).toMatch(/^No policy/);
});

test("a policy that reaches a limit is dropped, and the search goes on", async () => {
  const result = await tune(storm({ [ATTEMPTS]: 1, "limits.events": 15_000 }), { policies: 40, seeds: 2 });
  expect(result.droppedAtLimit).toBeGreaterThan(0);
  expect(result.front.length).toBeGreaterThan(0);
});

test("tunes several layers, or only the calls that are named", async () => {
  const layered = outage({
    services: {
      server: {
        workers: 50,
        latency: "5ms",
        calls: { db: { route: "all", timeout: "200ms", retry: { attempts: 3 } } },
      },
      db: { instances: 2, workers: 10, latency: "5ms" },
    },
    "faults.0.target": "db",
  });
  const all = await tune(layered, { goals: ["services.db.amplification <= 1.3"], policies: 30, seeds: 2 });
  expect(all.calls).toEqual(["clients.app.calls.server", "services.server.calls.db"]);
  expect(all.today.missedGoals).toHaveLength(1);
  expect(all.front[0].confirmed).toBe(true);

  const inner = await tune(layered, { calls: ["services.*.calls.db"], policies: 10, seeds: 1 });
  const paths = inner.front.flatMap(({ overrides }) => Object.keys(overrides));
  expect(paths.length).toBeGreaterThan(0);
  expect(paths.filter((path) => !path.startsWith("services.server.calls.db."))).toEqual([]);
  await expect(tune(layered, { calls: ["services.db"] })).rejects.toThrow(/names no call/);
});

test("a scenario that is slow with no errors at all is not failed for its latency", async () => {
  const result = await tune(loadScenario("contention"), { policies: 40, seeds: 2 });
  expect(result.today.metrics["latency.p99"]).toBeGreaterThan(result.scenario.slo.latencySeconds);
  expect(result.today).toMatchObject({ errorTrial: { passed: true }, unbounded: true });
  expect(result.finding).toBe("improved");
});
