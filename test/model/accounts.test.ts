import { describe, expect, test } from "vitest";
import { expectWithin, hop, hopMetrics, read, run } from "./support.js";

describe("side effects", () => {
  // Every reply is lost for 100 s: two submissions of three attempts each, all committed.
  const charges = (call, sideEffect = "true") =>
    hopMetrics({
      client: "resubmit: {after: 10s, limit: 1}",
      call: `timeout: 1s, retry: {attempts: 3}, ${call}`,
      service: `sideEffect: ${sideEffect}`,
      top: "faults: {kind: lost-replies, target: db}",
    });

  test.each([
    ["none", 5],
    ["per-attempt", 5],
    ["per-call", 1],
    ["per-submission", 1],
    ["once", 0],
  ])("with a key made %s there are %i duplicates", (scope, duplicates) => {
    expect(charges(`idempotencyKey: ${scope}`)).toMatchObject({ duplicates, "services.db.commits": duplicates + 1 });
  });

  test("a key that has expired protects nothing", () => {
    expect(charges("idempotencyKey: once", "{keyLifetime: 5s}").duplicates).toBe(1);
  });

  test("failures that were committed are counted, also when the commit comes after the user has left", () => {
    expect(charges("").failedButCommitted).toBe(2);
    expect(hopMetrics({ call: "timeout: 1s", service: "latency: 2s, sideEffect: true" }).failedButCommitted).toBe(1);
    expect(hopMetrics({ service: "errorRate: 100%, sideEffect: true" }).failedButCommitted).toBe(0);
  });

  test.each([
    ["conflict", 0],
    ["run", 1],
  ])("a retry that meets its running original, with whileRunning: %s", (mode, duplicates) => {
    const call = "timeout: 1s, retry: {attempts: 2}, idempotencyKey: once";
    expect(hopMetrics({ call, service: `latency: 1500ms, sideEffect: {whileRunning: ${mode}}` }).duplicates).toBe(
      duplicates,
    );
  });

  test("a hedge that meets its own key does not fail the call", () => {
    const call = "hedge: {after: 1ms}, idempotencyKey: once";
    expect(hopMetrics({ call, service: "sideEffect: true" })).toMatchObject({
      attempts: 2,
      succeeded: 1,
      duplicates: 0,
    });
  });

  test("unsafeWrites: never retries only with a key", () => {
    const attempts = (key) =>
      hopMetrics({
        call: `idempotencyKey: ${key}, retry: {attempts: 3, unsafeWrites: never}`,
        service: "errorRate: 100%, sideEffect: true",
      }).attempts;
    expect(["none", "per-attempt", "once"].map(attempts)).toEqual([1, 1, 3]);
  });

  test("unsafeWrites: never sees an unprotected effect below a protected one", () => {
    const { metrics } = run(`
      duration: 1s
      clients: {app: {traffic: {kind: burst, count: 9}, calls: {api: {idempotencyKey: once, retry: {attempts: 3, unsafeWrites: never}}}}}
      services:
        api: {workers: 9, latency: 1ms, sideEffect: true, calls: {db: {timeout: 5ms}}}
        db: {workers: 9, latency: 10ms, sideEffect: true}`);
    expect(metrics).toMatchObject({ "services.db.commits": 9, duplicates: 0 });
  });

  test("losing a share p of replies makes p / (1 − p) duplicates each", () => {
    const metrics = hopMetrics({
      traffic: "kind: burst, count: 50000",
      call: "retry: {attempts: 50}",
      service: "sideEffect: true",
      top: "faults: {kind: lost-replies, target: db, rate: 20%, status: connection}",
    });
    expectWithin(metrics.duplicates, 50000 / 4, 0.03);
  });

  test("different shards, and different calls to one service, are different effects", () => {
    const { metrics } = run(`
      duration: 1s
      clients: {app: {traffic: {kind: burst, count: 100}, calls: {a: {to: api}, b: {to: api}}}}
      services:
        api: {workers: unlimited, latency: 1ms, calls: {db: {route: all, idempotencyKey: once}}}
        db: {instances: 5, workers: unlimited, latency: 1ms, sideEffect: true}`);
    expect(metrics).toMatchObject({ "services.db.commits": 1000, duplicates: 0 });
  });
});

describe("the bill", () => {
  const parts = (billing, top = "") => ({
    traffic: "kind: even, rate: 100/s, until: 20s",
    call: "retry: {attempts: 4}",
    service: `latency: 100ms, logs: {linesPerFailure: 2, lineSize: 1KB}, billing: {${billing}}`,
    top: `faults: {kind: errors, target: db, for: 15s}, ${top}`,
  });
  // Calls that start before 14.6 s fail four times; those of the next three tenths need 4, 3 and 2 attempts.
  const RETRIES = 1460 * 3 + 10 * (3 + 2 + 1);
  const ATTEMPTS = 2000 + RETRIES;
  const FAILURES = RETRIES + 1460;

  test("each item is its price times its quantity", () => {
    const metrics = hopMetrics(
      parts("prices: [lambda, api-gateway-rest, cloudwatch-logs, egress], memory: 512MB, sent: 20KB"),
    );
    const items = {
      lambda: ATTEMPTS * (0.2e-6 + 0.1 * 0.5 * 0.0000166667),
      "api-gateway-rest": ATTEMPTS * 3.5e-6,
      "cloudwatch-logs": ((ATTEMPTS + 2 * FAILURES) / 1024 ** 2) * 0.5,
      egress: ((ATTEMPTS * 20) / 1024 ** 2) * 0.09,
    };
    for (const [item, cost] of Object.entries(items)) expectWithin(metrics[`services.db.cost.${item}`], cost, 1e-9);
    const total = Object.values(items).reduce((a, b) => a + b);
    expectWithin(metrics.cost, total, 1e-9);
    expectWithin(metrics.costPerSuccess, total / 540, 1e-9);
  });

  test("retries have their own part, and price sets can be edited", () => {
    expect(hopMetrics(parts("perAttempt: 1, perSecond: 10"))).toMatchObject({
      cost: 2 * ATTEMPTS,
      retryCost: 2 * RETRIES,
    });
    expect(hopMetrics(parts("prices: dynamodb-write", "prices: {dynamodb-write: {perAttempt: 2}}")).cost).toBe(
      2 * ATTEMPTS,
    );
  });

  test("work still running is billed, and rejections only if they are", () => {
    const cost = (billing) =>
      hopMetrics({
        traffic: "kind: burst, count: 5",
        service: `workers: 2, latency: 1h, queue: {limit: 0}, billing: {${billing}}`,
      }).cost;
    expect([cost("perSecond: 1"), cost("perAttempt: 1"), cost("perAttempt: 1, billRejected: false")]).toEqual([
      200, 5, 2,
    ]);
  });

  test.each([
    ["prices: lamda", 'Did you mean "lambda"?'],
    ["prices: lambda", "need billing.memory"],
    ["perAttempt: -1", "billing.perAttempt: -1 is negative"],
    ["", "billing needs prices"],
  ])("{%s} is refused", (billing, text) => {
    expect(read(hop(parts(billing))).problems).toEqual([expect.stringContaining(text)]);
  });
});

test("a log pipeline drops what passes its capacity and its buffer", () => {
  const metrics = hopMetrics({
    traffic: "kind: even, rate: 100/s",
    call: "retry: {attempts: 4}",
    service: "logs: {}",
    top: "logPipeline: {capacity: 150/s, buffer: 500}, faults: {kind: outage, target: db, at: 10s, for: 20s}",
  });
  expect(metrics["logs.peakRate"]).toBeGreaterThanOrEqual(400);
  expectWithin(metrics["logs.droppedLines"], (400 - 150) * 20 - 500, 0.001);
});

test("an alert does not fire on the few calls of the first seconds", () => {
  const parts = { traffic: "kind: poisson, rate: 10/s", call: "retry: {attempts: 4}", service: "errorRate: 0.5%" };
  const top = "alerts: {retries: {on: retry-rate, above: 3%, window: 5m}}";
  for (let seed = 1; seed <= 30; seed++) expect(hopMetrics({ ...parts, top }, seed)["alerts.retries.fired"]).toBe(0);
});

test("an alert on retries fires before one on errors, and one on latency may never", () => {
  const alerts =
    "retries: {on: retry-rate, above: 1%}, errors: {on: error-rate, above: 10%, for: 5s}, slow: {on: latency, above: 1s}";
  const metrics = hopMetrics({
    duration: "3m",
    traffic: "kind: even, rate: 100/s",
    call: "retry: {attempts: 4}",
    top: `alerts: {${alerts}}, faults: {kind: outage, target: db, at: 100s, for: none}`,
  });
  // A tenth of the one-minute window has failed after 6 s, and more than a tenth at the next check.
  expect(metrics).toMatchObject({
    "alerts.retries.firedAt": 101,
    "alerts.errors.firedAt": 112,
    "alerts.retries.lead": 11,
    "alerts.slow.fired": 0,
  });
});
