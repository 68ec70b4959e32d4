// The parts of each story that lie in its course over time, or in arithmetic, where `expect` cannot reach.
import { describe, expect, it } from "vitest";
import { average, between, runBundled } from "./support.js";

describe("payment-outage", () => {
  it("sends four waves of 10,000, at 0, 1, 2 and 3 s", () => {
    const set = { duration: "10s", resolution: "100ms", "clients.shoppers.traffic.0.rate": "0/s" };
    const run = runBundled("payment-outage", { set });
    const retries = between(run, "services.payments.retries", 0, 10);
    const waves = between(run, "services.payments.firstAttempts", 0, 10)
      .map((rate, bin) => ({ at: bin / 10, attempts: (rate + retries[bin]) / 10 }))
      .filter(({ attempts }) => attempts > 0);
    expect(waves).toEqual([0, 1, 2, 3].map((at) => ({ at, attempts: 10_000 })));
    expect(run.metrics.failed).toBe(10_000);
  });

  it("loses only 3 s to those waves, and the rest to the users who come back", () => {
    const { metrics } = runBundled("payment-outage", { set: { "clients.checkout.resubmit": "none" } });
    expect(metrics["services.payments.downtime"]).toBeCloseTo(45 + 3, 1);
  });
});

it("steady-recovery takes 45 s / (1 − setback × excess rate) when traffic is even", () => {
  for (const attempts of [3, 4]) {
    const set = { "clients.app.traffic.0.kind": "even", "clients.app.calls.provider.retry.attempts": attempts };
    const seconds = 45 / (1 - 0.00075 * (500 * attempts - 1000));
    const { metrics } = runBundled("steady-recovery", { set });
    expect(Math.abs(metrics["services.provider.downtime"] - seconds)).toBeLessThan(0.5);
  }
});

it("fan-out keeps retrying on the 15 shards, and only on those, long after the blip", () => {
  const { retries } = runBundled("fan-out").timeline.instances.shard;
  const lastTenSeconds = retries.map((row) => average(row.slice(-10)));
  for (const rate of lastTenSeconds.slice(0, 15)) expect(Math.abs(rate - 3 * 25)).toBeLessThan(15);
  expect(Math.max(...lastTenSeconds.slice(15))).toBe(0);
});

it("breaker-flapping closes on a good probe and opens again within 2 s, every time", () => {
  const changes = runBundled("breaker-flapping").timeline.breakerChanges;
  const closedFor = changes
    .slice(0, -1)
    .flatMap(({ state, at }, i) => (state === "closed" ? changes[i + 1].at - at : []));
  expect(closedFor.length).toBeGreaterThan(15);
  expect(Math.max(...closedFor)).toBeLessThan(2);
});

it("dynamodb-2015 fails every check from soon after the blip until the operators act", () => {
  const run = runBundled("dynamodb-2015");
  expect(average(between(run, "failures", 0, 20))).toBe(0);
  expect(Math.max(...between(run, "goodput", 45, 120))).toBe(0);
  expect(average(between(run, "failures", 60, 120))).toBeGreaterThan(20);
  expect(average(between(run, "failures", 150, 240))).toBe(0);
});

it("google-cloud-2025 is slow because of its retries: 4,000 tasks are only 40 s of work", () => {
  const patient = { "clients.tasks.calls.datastore.timeout": "none", "services.datastore.queue.limit": "unlimited" };
  expect(Math.abs(runBundled("google-cloud-2025", { set: patient }).metrics.lastSuccessAt - 40)).toBeLessThan(1);
  expect(runBundled("google-cloud-2025").metrics.lastSuccessAt).toBeGreaterThan(8 * 40);
});

it("square-2017 gets worse after its trigger has gone, and clears once the limit is cut", () => {
  const run = runBundled("square-2017");
  const inFlight = (second) => between(run, "services.store.busyWorkers", second, second + 1)[0];
  expect(inFlight(79)).toBeGreaterThan(4 * inFlight(20));
  expect(inFlight(90)).toBeLessThan(5);
});

it("slack-2022 clears the database under the throttle, and relapses only when that is lifted in one step", () => {
  const deepestQueue = (run, from, until) => Math.max(...between(run, "services.database.queueDepth", from, until));
  const [oneStep, smallSteps] = [runBundled("slack-2022"), runBundled("slack-2022", { variant: "small-steps" })];
  const full = 4 * 100;
  expect(deepestQueue(oneStep, 20, 30)).toBe(full);
  expect(deepestQueue(oneStep, 50, 60)).toBeLessThan(40);
  expect(deepestQueue(oneStep, 110, 120)).toBe(full);
  expect(deepestQueue(smallSteps, 50, 120)).toBeLessThan(40);
});

it("denial-of-wallet sends 1.53 million extra requests in the outage, at their list price", () => {
  const set = { duration: "17m10s", "clients.app.traffic.0.until": "17m", faults: [{ kind: "errors", target: "api" }] };
  const { metrics } = runBundled("denial-of-wallet", { set: { ...set, logPipeline: "none" } });
  expect(metrics["services.api.retries"]).toBe(1_530_000);
  expect(metrics.attempts).toBe(2_040_000);
  const kilobyteInGb = 1 / 1024 ** 2;
  const [gateway, invocation, read] = [3.5e-6, 0.2e-6 + 0.1 * 0.0000166667, 0.125e-6];
  const each = gateway + invocation + read + 2 * kilobyteInGb * 0.5 + 4 * kilobyteInGb * 0.09;
  expect(metrics.retryCost).toBeCloseTo(1_530_000 * each, 6);
  expect(metrics.cost).toBeCloseTo(2_040_000 * each, 6);
});
