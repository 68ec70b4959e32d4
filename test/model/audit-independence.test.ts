import { expect, test } from "vitest";
import { hop, hopMetrics, run } from "./support.js";

test("an unrelated client and service leave every number of the others as it was", () => {
  const alone = hop({
    duration: "20s",
    traffic: "kind: poisson, rate: 100/s",
    client: "instances: 3, resubmit: {after: {kind: uniform, min: 1s, max: 2s}, limit: 2}",
    call: `route: random, network: {kind: exponential, mean: 1ms}, timeout: 80ms, throttle: adaptive,
      retry: {attempts: 3, backoff: {kind: exponential, base: 10ms}, jitter: full}`,
    service: "instances: 2, workers: 2, latency: {kind: exponential, mean: 20ms}, errorRate: 10%",
    top: "faults: [{kind: lost-replies, target: db, at: 5s, for: 5s, rate: 50%}]",
  });
  const beside = {
    ...alone,
    clients: { other: { traffic: { kind: "poisson", rate: "50/s" }, calls: { spare: {} } }, ...alone.clients },
    services: { spare: { workers: 1, latency: { kind: "exponential", mean: "5ms" } }, ...alone.services },
  };
  // The incident is judged over all clients together.
  const own = ({ metrics }) =>
    Object.entries(metrics).filter(([name]) => /^(clients\.app|services\.db)\./.test(name) && !/incident/.test(name));
  const expected = own(run(alone));
  expect(expected.length).toBeGreaterThan(20);
  expect(own(run(beside))).toEqual(expected);
});

test("times beyond 2^31 microseconds stay exact", () => {
  const metrics = hopMetrics({
    duration: "4h",
    call: "timeout: 40m, retry: {attempts: 2, backoff: {kind: fixed, base: 50m}}",
    service: "latency: 37m0.000001s",
    top: "faults: [{kind: blackhole, target: db, at: 0s, for: 1h}]",
  });
  expect(metrics.lastSuccessAt).toBe((40 + 50 + 37) * 60 + 0.000001);
  expect(metrics["latency.max"]).toBe(metrics.lastSuccessAt);
});

test("each instance recovers under its own share of the load", () => {
  // One of four instances gets 100/s. With no tolerance it needs 10 s / (1 − 5 ms × 100/s).
  const metrics = hopMetrics({
    duration: "40s",
    traffic: "kind: even, rate: 400/s",
    service: "instances: 4, recovery: {duration: 10s, tolerance: 0/s, setback: 5ms}",
    top: "faults: [{kind: outage, target: db, instances: 1, at: 5s}]",
  });
  expect(metrics["services.db.downtime"]).toBeCloseTo(20, 1);
  expect(Math.abs(metrics.failed - 20 * 100)).toBeLessThanOrEqual(2);
});
