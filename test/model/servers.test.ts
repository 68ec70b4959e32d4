import { describe, expect, test } from "vitest";
import { expectWithin, hop, hopMetrics, run } from "./support.js";

const fault = (...texts) => `faults: [${texts.map((text) => `{target: db, ${text}}`)}]`;
const EVEN = "kind: even, rate: 100/s";

describe("faults", () => {
  test("a fault applies before an arrival at the same instant, and ends before one too", () => {
    expect(hopMetrics({ traffic: EVEN, top: fault("kind: outage, at: 10s, for: 5s") })).toMatchObject({
      failed: 500,
      effectiveDowntime: 5,
      "services.db.downtime": 5,
    });
  });

  test("overlapping faults combine, and none cancels another", () => {
    const outages = fault("kind: outage, at: 10s, for: 20s", "kind: outage, at: 15s, for: 5s");
    expect(hopMetrics({ traffic: EVEN, top: outages })).toMatchObject({ failed: 2000, "services.db.downtime": 20 });
    expect(hopMetrics({ top: fault("kind: slowdown, factor: 2", "kind: slowdown, factor: 3") }).lastSuccessAt).toBe(
      0.06,
    );
    const errors = fault("kind: errors, rate: 50%", "kind: errors, rate: 50%");
    expectWithin(hopMetrics({ traffic: "kind: burst, count: 50000", top: errors }).successRate, 0.25, 0.02);
  });

  test("a short outage inside a long one gives the long one's answer back", () => {
    const top = fault("kind: outage, for: none, status: 429", "kind: outage, at: 10s, for: 1s");
    expect(hopMetrics({ traffic: EVEN, call: "retry: {attempts: 2, on: 429}", top }).amplification).toBe(1.99);
  });

  test("a recovery answers with its outage's Retry-After", () => {
    const parts = { call: "retry: {attempts: 99, retryAfter: obey}", service: "recovery: {duration: 20s}" };
    expect(hopMetrics({ ...parts, top: fault("kind: outage, retryAfter: 5s") })).toMatchObject({
      attempts: 5,
      succeeded: 1,
    });
  });

  test("a slowdown stretches only the work that starts in it", () => {
    const top = fault("kind: slowdown, at: 500ms, for: 1s, factor: 10");
    expect(
      hopMetrics({ traffic: "kind: burst, count: 3", service: "workers: 1, latency: 1s", top }).lastSuccessAt,
    ).toBe(12);
  });

  test("a pause freezes work in progress, once however many overlap", () => {
    const top = fault("kind: pause, at: 500ms, for: 3s", "kind: pause, at: 1s, for: 4s");
    expect(
      hopMetrics({ traffic: "kind: burst, count: 2", service: "workers: 1, latency: 1s", top }).lastSuccessAt,
    ).toBe(6.5);
  });

  test("lost capacity comes back", () => {
    const top = fault("kind: capacity-loss, share: 75%, for: 4s");
    expect(
      hopMetrics({ traffic: "kind: burst, count: 24", service: "workers: 8, latency: 1s", top }).lastSuccessAt,
    ).toBe(6);
  });
});

describe("recovery", () => {
  const downtime = (parts, seed) => hopMetrics({ duration: "5m", ...parts }, seed)["services.db.downtime"];

  test("left alone it takes its duration, after the outage", () => {
    expect(downtime({ service: "recovery: {duration: 45s}", top: fault("kind: outage, at: 1s, for: 5s") })).toBe(50);
  });

  test("steady excess load stretches it to duration / (1 − setback × excess)", () => {
    const service = "recovery: {duration: 45s, tolerance: 1000/s, setback: 0.75ms}";
    const parts = {
      traffic: "kind: even, rate: 500/s",
      call: "retry: {attempts: 4}",
      service,
      top: fault("kind: outage, at: 10s"),
    };
    expectWithin(downtime(parts), 180, 0.003);
  });

  test("a wave beyond the bucket takes progress back, but not below zero", () => {
    const service = "recovery: {duration: 10s, tolerance: 100/s, setback: 100ms}";
    const after = (count) =>
      downtime({ traffic: `kind: burst, count: ${count}, at: 5s`, service, top: fault("kind: outage") });
    expect([after(10), after(30), after(1000)]).toEqual([10, 12, 15]);
  });

  test("an operator's throttle keeps load off a recovery", () => {
    const parts = { traffic: EVEN, service: "recovery: {duration: 10s, setback: 1s}" };
    expect(downtime({ ...parts, top: fault("kind: outage") })).toBe(300);
    expect(
      downtime({
        ...parts,
        top: `${fault("kind: outage")}, actions: {kind: throttle, target: db, at: 20s, for: 1m, admit: 0%}`,
      }),
    ).toBe(29.99);
  });

  test("a crash fails all that the instance holds, and recovery follows", () => {
    const metrics = hopMetrics({
      traffic: ["kind: burst, count: 11", "kind: burst, count: 10, at: 20s"],
      service: "workers: 4, latency: 1s, crash: {above: 10, downFor: 2s}, recovery: {duration: 5s}",
    });
    expect(metrics).toMatchObject({
      failed: 11,
      succeeded: 10,
      lastSuccessAt: 23,
      "services.db.crashes": 1,
      "services.db.downtime": 7,
    });
  });

  test("warm-up serves the area under its line", () => {
    const service = "workers: 100, latency: 10ms, queue: {limit: 100}, warmup: {duration: 10s, from: 20%}";
    const metrics = hopMetrics({
      duration: "11s",
      traffic: "kind: even, rate: 20000/s",
      service,
      top: fault("kind: outage, for: 1s"),
    });
    expectWithin(metrics.succeeded, 0.6 * 10000 * 10, 0.02);
  });
});

describe("protection", () => {
  test.each([
    ["rate: 10/s, burst: 50", 50 + 999],
    ["rate: 10/s, window: 20s", 1000],
    ["rate: 10/s, window: 20s, per: instance", 2000],
  ])("a rate limit of {%s} lets in %i of 10,000", (limit, admitted) => {
    const metrics = hopMetrics({ traffic: EVEN, service: `instances: 2, rateLimit: {${limit}}` });
    expect(metrics["services.db.rejected.rateLimit"]).toBe(10000 - admitted);
  });

  test("shedding turns retries away first", () => {
    const traffic = "kind: burst, count: 20";
    const call = "retry: {attempts: 2, backoff: {kind: fixed, base: 1500ms}}";
    const succeeded = (shed) =>
      hopMetrics({ traffic, call, service: `workers: 5, latency: 1s, shed: {${shed}}` }).succeeded;
    expect([succeeded("above: 10"), succeeded("above: 10, retriesAbove: 7")]).toEqual([15, 12]);
  });

  test("rejections take workers: goodput × 10 ms + rejections × 1 ms fills ten of them", () => {
    const service = "workers: 10, latency: 10ms, queue: {limit: 20}, rejectionCost: 1ms";
    const metrics = hopMetrics({ duration: "20s", traffic: "kind: poisson, rate: 4000/s", service });
    expectWithin(metrics.succeeded / 20, (10 - 4000 * 0.001) / 0.009, 0.01);
  });

  test("what an operator's throttle turns away costs the service no work, log line or money", () => {
    const metrics = hopMetrics({
      duration: "20s",
      traffic: "kind: even, rate: 1000/s",
      service: "workers: 2, rejectionCost: 3ms, logs: {}, billing: {perAttempt: 1}",
      top: "actions: {kind: throttle, target: db, rate: 100/s}",
    });
    for (const name of ["succeeded", "logs.lines", "cost"]) expectWithin(metrics[name], 2010, 0.002);
  });

  test("latencyPerInFlight counts the request itself", () => {
    const metrics = hopMetrics({ traffic: "kind: burst, count: 3", service: "latency: 1s, latencyPerInFlight: 100ms" });
    expect(metrics).toMatchObject({ "latency.mean": 1.2, "latency.max": 1.3 });
  });

  test("LIFO serves the newest first", () => {
    const parts = {
      traffic: "kind: burst, count: 3, over: 300ms",
      service: "workers: 1, latency: 1s, queue: {order: lifo}",
    };
    expect(hopMetrics(parts)["latency.max"]).toBe(2.9);
  });
});

describe("scaling", () => {
  test("autoscaling reaches load ÷ target after its delay, and scales in later", () => {
    const service =
      "workers: 10, latency: 100ms, autoscale: {max: 20, target: 20%, every: 10s, delay: 30s, scaleInAfter: 20s}";
    const input = hop({ traffic: "kind: even, rate: 80/s, until: 50s", service });
    const instances = run(input, { timeline: true }).timeline.series["services.db.instances"];
    expect([38, 41, 65, 75].map((second) => instances[second])).toEqual([1, 4, 4, 1]);
  });

  test("an operator's new workers start on the queue at once", () => {
    const top = "actions: {kind: scale, target: db, at: 2s, workers: 4}";
    expect(
      hopMetrics({ traffic: "kind: burst, count: 10", service: "workers: 1, latency: 1s", top }).lastSuccessAt,
    ).toBe(4);
  });
});
