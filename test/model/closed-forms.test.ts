import { describe, expect, test } from "vitest";
import { expectWithin, hop, hopMetrics, meanOverSeeds, run } from "./support.js";

const EXPONENTIAL = "latency: {kind: exponential, mean: 100ms}";

describe("queueing theory", () => {
  test.each([
    ["M/M/1", 8, `workers: 1, ${EXPONENTIAL}`, 1 / (10 - 8), Math.log(100) / (10 - 8)],
    ["M/M/5 (Erlang C)", 35, `workers: 5, ${EXPONENTIAL}`, 0.12519, 0.5134],
    ["M/D/1", 8, "workers: 1, latency: 100ms", 0.1 + 0.8 / (2 * 10 * 0.2), undefined],
    ["M/M/1 under LIFO has the same mean", 8, `workers: 1, queue: {order: lifo}, ${EXPONENTIAL}`, 0.5, undefined],
  ])("%s", (_, rate, service, mean, p99) => {
    const metrics = hopMetrics({ duration: `${600_000 / rate}s`, traffic: `kind: poisson, rate: ${rate}/s`, service });
    expectWithin(metrics["latency.mean"], mean, 0.035);
    if (p99) expectWithin(metrics["latency.p99"], p99, 0.06);
  });

  test.each([
    [5, 1 - 0.1175],
    [0, 1 - 0.28487],
  ])("M/M/5 with room for %i to wait blocks as Erlang says", (limit, success) => {
    const service = `workers: 5, queue: {limit: ${limit}}, ${EXPONENTIAL}`;
    expectWithin(
      hopMetrics({ duration: "1h", traffic: "kind: poisson, rate: 50/s", service }).successRate,
      success,
      0.006,
    );
  });

  test("a closed loop obeys the response time law", () => {
    const traffic = "kind: closed, users: 50, think: {kind: exponential, mean: 400ms}";
    const metrics = hopMetrics({ duration: "10m", traffic, service: `workers: 8, ${EXPONENTIAL}` });
    expectWithin(metrics.succeeded / 600, 50 / (0.4 + metrics["latency.mean"]), 0.01);
  });

  test("simultaneous arrivals run side by side", () => {
    const metrics = hopMetrics({ traffic: "kind: burst, count: 10", service: "workers: 5, latency: 1s" });
    expect(metrics).toMatchObject({ succeeded: 10, lastSuccessAt: 2, "latency.mean": 1.5, "services.db.peakQueue": 5 });
  });
});

describe("time distributions", () => {
  test.each([
    ["{kind: uniform, min: 1s, max: 3s}", 2, 2, 2.98],
    ["{kind: normal, mean: 1s, sd: 100ms}", 1, 1, 1.2326],
    // The mean of max(0, N(1, 1)) is Φ(1) + φ(1).
    ["{kind: normal, mean: 1s, sd: 1s}", 0.8413 + 0.242, 1, 3.326],
    ["{kind: lognormal, p50: 40ms, p99: 150ms}", 0.047006, 0.04, 0.15],
    ["{kind: percentiles, p50: 20ms, p90: 80ms, p99: 300ms, max: 1s}", 0.04512, 0.02, 0.3],
  ])("%s", (latency, mean, p50, p99) => {
    const metrics = hopMetrics({ traffic: "kind: burst, count: 200000", service: `latency: ${latency}` });
    expectWithin(metrics["latency.mean"], mean, 0.01);
    expectWithin(metrics["latency.p50"], p50, 0.015);
    expectWithin(metrics["latency.p99"], p99, 0.04);
  });
});

describe("traffic", () => {
  test.each([
    ["kind: even, rate: 30/min", 50],
    ["kind: even, rate: 3/s, from: 10s, until: 20s", 30],
    ["kind: poisson, rate: 0/s", 0],
    ["kind: even, rate: 0/s", 0],
    ["kind: burst, count: 1000, at: 95s, over: 10s", 500],
    ["kind: closed, users: 3, until: 1s", 300],
  ])("%s sends %i", (traffic, operations) => {
    expect(hopMetrics({ traffic }).operations).toBe(operations);
  });

  test("a ramp follows its line, steps, and holds its last rate", () => {
    const points = "[{at: 0s, rate: 0/s}, {at: 10s, rate: 20000/s}, {at: 10s, rate: 5000/s}]";
    const { operations } = run(hop({ duration: "12s", traffic: `kind: ramp, points: ${points}` }), { timeline: true })
      .timeline.series;
    for (const [second, rate] of [
      [2, 5000],
      [9, 19000],
      [11, 5000],
    ])
      expectWithin(operations[second], rate, 0.04);
  });

  test("two policies on one seed meet the same arrivals", () => {
    const arrivals = (call) =>
      run(hop({ traffic: "kind: poisson, rate: 50/s", call, service: "errorRate: 50%" }), { timeline: true }).timeline
        .series.operations;
    expect(arrivals("retry: {attempts: 5, backoff: {kind: fixed, base: 1s}, jitter: full}")).toEqual(arrivals(""));
  });
});

describe("independent failures", () => {
  const traffic = "kind: poisson, rate: 1000/s";

  test.each([
    [0.1, 2],
    [0.5, 4],
    [0.9, 3],
  ])("p = %f with %i attempts", (p, n) => {
    const metrics = hopMetrics({ traffic, call: `retry: {attempts: ${n}}`, service: `errorRate: ${p}` });
    expectWithin(metrics.amplification, (1 - p ** n) / (1 - p), 0.005);
    expectWithin(metrics.successRate, 1 - p ** n, 0.015);
  });

  test.each([
    [0.9, 3, 2],
    [1, 3, 2],
    [1, 4, 3],
    [1, 3, 5],
  ])("p = %f with %i attempts at %i layers", (p, n, depth) => {
    const calls = (to) => ({ [to]: { retry: { attempts: n } } });
    const layers = Array.from({ length: depth }, (_, i) => [
      `s${i}`,
      { workers: "unlimited", latency: "1ms", ...(i < depth - 1 ? { calls: calls(`s${i + 1}`) } : { errorRate: p }) },
    ]);
    const traffic = { kind: "burst", count: p === 1 ? 10 : 30_000 };
    const { metrics } = run({
      duration: "10s",
      clients: { app: { traffic, calls: calls("s0") } },
      services: Object.fromEntries(layers),
    });
    expectWithin(metrics.amplification, p === 1 ? n ** depth : (1 - p ** (n ** depth)) / (1 - p), p === 1 ? 0 : 0.01);
    expectWithin(metrics.successRate, 1 - p ** (n ** depth), 0.015);
  });

  test.each([
    ["all", 1, 0.9 ** 10],
    ["all", 3, 0.999 ** 10],
    ["{kind: quorum, need: 9}", 1, 0.9 ** 10 + 10 * 0.1 * 0.9 ** 9],
    ["{kind: best-effort, need: 9}", 1, 0.9 ** 10 + 10 * 0.1 * 0.9 ** 9],
  ])("a fan-out to ten that joins %s, with %i attempts", (join, n, success) => {
    const call = `route: all, join: ${join}, retry: {attempts: ${n}}`;
    const metrics = hopMetrics({ duration: "30s", traffic, call, service: "instances: 10, errorRate: 10%" });
    expectWithin(metrics.successRate, success, 0.02);
    expectWithin(metrics.amplification, (1 - 0.1 ** n) / 0.9, 0.003);
  });
});

describe("other simulators", () => {
  // Measured with aws-samples/aws-arch-backoff-simulator at 66cb169: 100 clients, 200 runs.
  test.each([
    ["fixed, base: 0ms", "none", 2422.1],
    ["exponential, base: 10ms, cap: 2s", "none", 1853.7],
    ["exponential, base: 10ms, cap: 2s", "equal", 812.5],
    ["exponential, base: 10ms, cap: 2s", "full", 795.9],
    ["exponential, base: 5ms, cap: 2s", "decorrelated", 1002.5],
  ])("AWS contention: %s with %s jitter", (backoff, jitter, calls) => {
    const parts = {
      duration: "2m",
      traffic: "kind: burst, count: 100",
      call: `network: {kind: normal, mean: 10ms, sd: 2ms}, retry: {attempts: unlimited, on: 409, backoff: {kind: ${backoff}}, jitter: ${jitter}}`,
      service: "latency: {kind: normal, mean: 20ms, sd: 2.828ms}, contention: optimistic",
    };
    expectWithin(
      meanOverSeeds(50, (seed) => hopMetrics(parts, seed).attempts),
      calls,
      0.015,
    );
  });

  // Measured with mbrooker/simulator_example at bbfe394: one client, 5,000 s.
  test.each([
    [0.2, 0.8801],
    [0.5, 0.5496],
  ])("Brooker's token bucket at p = %f", (p, success) => {
    const call = "retry: {attempts: unlimited}, budget: {kind: tokens, size: 5, perRequest: 0.1}";
    const metrics = hopMetrics({
      duration: "5000s",
      traffic: "kind: poisson, rate: 10/s",
      call,
      service: `errorRate: ${p}`,
    });
    expectWithin(metrics.amplification, 1.1, 0.002);
    expectWithin(metrics.successRate, success, 0.01);
  });

  test("stability-sim's lasting storm: 3,574,107 attempts and 81,051 successes", () => {
    const { metrics, ending } = run(
      hop({
        duration: "120s",
        traffic: "kind: poisson, rate: 8000/s",
        call: "timeout: 1s, retry: {attempts: 4}",
        service: "workers: 100, latency: {kind: exponential, mean: 10ms}, queue: {limit: 50000}",
        top: "faults: {kind: slowdown, target: db, at: 10s, for: 5s, factor: 10}",
      }),
    );
    expectWithin(metrics.attempts, 3_574_107, 0.01);
    expectWithin(metrics.succeeded, 81_051, 0.02);
    expect(ending).toBe("stuck");
  }, 60_000);
});
