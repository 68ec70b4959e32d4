// Behaviour that users of real systems have reported, each against a value worked out here.
import { describe, expect, it } from "vitest";
import { average, between, runText } from "./support.js";

describe("Envoy's retry budget limits retries under way (envoyproxy/envoy#30205)", () => {
  const scenario = `
    version: 1
    duration: 10m
    clients:
      app:
        traffic: [{ kind: poisson, rate: 50/s }]
        calls:
          server:
            network: 0ms
            retry: { attempts: 2, backoff: { kind: fixed, base: 25ms } }
            budget: { kind: concurrency, ratio: 20%, min: 3 }
    services:
      server: { workers: unlimited, latency: 1ms, errorRate: 100% }`;
  const call = "clients.app.calls.server";

  it.each([
    { min: 0, retries: 0 },
    { min: 1, retries: 1 },
  ])("gives a lone request $retries retries under a 100% budget with a minimum of $min", ({ min, retries }) => {
    const { metrics } = runText(scenario, {
      "clients.app.traffic": [{ kind: "burst", count: 1 }],
      [`${call}.budget`]: { kind: "concurrency", ratio: "100%", min },
    });
    expect(metrics[`${call}.retries`]).toBe(retries);
    expect(metrics[`${call}.refused.budget`]).toBe(1 - retries);
  });

  // Three places, each held through the backoff and the attempt, are Erlang's loss system.
  it.each([25, 250, 1000])("allows fewer retries as the backoff grows: %i ms", (backoffMs) => {
    const load = (50 * (backoffMs + 1)) / 1000;
    const refused = load ** 3 / 6 / (1 + load + load ** 2 / 2 + load ** 3 / 6);
    const { metrics } = runText(scenario, { [`${call}.retry.backoff.base`]: `${backoffMs}ms` });
    expect(Math.abs(metrics[`${call}.retries`] / metrics.operations - (1 - refused))).toBeLessThan(0.01);
  });
});

describe("the time to give up is erratic under full jitter (grpc/grpc-go#7514)", () => {
  // The reporter's policy.
  const scenario = `
    version: 1
    duration: 20s
    clients:
      app:
        traffic: [{ kind: burst, count: 20000 }]
        calls:
          server:
            network: 0ms
            retry: { attempts: 5, backoff: { kind: exponential, base: 500ms, factor: 4, cap: 5s } }
    services:
      server: { workers: 1, latency: 1ms }
    faults: [{ kind: outage, target: server, for: none }]`;
  const waits = [0.5, 2, 5, 5];
  const nominal = 12.5;

  it.each([
    { jitter: "full", low: 0, high: 1 },
    { jitter: "proportional", low: 0.8, high: 1.2 },
  ])("spreads as a sum of uniform waits under $jitter jitter", ({ jitter, low, high }) => {
    const times = [];
    const observe = (world) => world.operationEnded.push(() => times.push(world.queue.nowUs / 1e6));
    runText(scenario, { "clients.app.calls.server.retry.jitter": jitter }, { observe });
    const mean = average(times);
    const deviation = Math.sqrt(average(times.map((time) => (time - mean) ** 2)));
    expect(times).toHaveLength(20_000);
    // 6.25 ± 2.13 s against 12.5 ± 0.85 s.
    expect(mean).toBeCloseTo((nominal * (low + high)) / 2, 1);
    expect(deviation).toBeCloseTo(((high - low) * Math.hypot(...waits)) / Math.sqrt(12), 1);
    expect(Math.min(...times)).toBeGreaterThanOrEqual(nominal * low);
    expect(Math.max(...times)).toBeLessThanOrEqual(nominal * high);
  });
});

describe("a half-open breaker lets calls through until slow failures come back (resilience4j/resilience4j#343)", () => {
  const scenario = `
    version: 1
    duration: 20s
    clients:
      app:
        traffic: [{ kind: even, rate: 100/s }]
        calls:
          server:
            timeout: 2005ms
            breaker: { kind: rate, calls: 10, openFor: 10s }
    services:
      server: { workers: 10, latency: 10ms }
    faults: [{ kind: blackhole, target: server }]`;

  // The tenth failure comes 90 ms + the timeout after the first call, by when 210 calls have been made.
  it.each([
    { probes: "unlimited", sent: 210 },
    { probes: 10, sent: 10 },
  ])("sends $sent calls with probes: $probes", ({ probes, sent }) => {
    const run = runText(scenario, { "clients.app.calls.server.breaker.probes": probes });
    expect(run.timeline.breakerChanges.map(({ state }) => state)).toEqual(["open", "half-open", "open"]);
    expect(average(between(run, "services.server.firstAttempts", 10, 20)) * 10).toBeCloseTo(sent, 6);
  });
});

describe("an SQS job that always times out is billed for each redelivery", () => {
  const scenario = `
    version: 1
    duration: 1h
    queues:
      jobs:
        kind: sqs
        traffic: [{ kind: burst, count: 1 }]
        visibilityTimeout: 1m
        calls:
          function: { network: 0ms, timeout: 50s, cancel: true }
    services:
      function:
        workers: unlimited
        latency: 10m
        billing: { prices: [lambda], memory: 2GB }`;
  const eachDelivery = 0.2e-6 + 50 * 2 * 0.0000166667;

  it.each([1, 24])("costs more and more with no dead-letter queue: %i h", (hours) => {
    const { metrics } = runText(scenario, { duration: `${hours}h` });
    expect(metrics["queues.jobs.completed"]).toBe(0);
    expect(metrics["queues.jobs.backlog"]).toBe(1);
    expect(metrics.cost).toBeCloseTo(60 * hours * eachDelivery, 9);
  });

  it("stops at the receive limit", () => {
    const { metrics } = runText(scenario, { duration: "24h", "queues.jobs.maxReceives": 5 });
    expect(metrics["queues.jobs.deadLetters"]).toBe(1);
    expect(metrics.cost).toBeCloseTo(5 * eachDelivery, 9);
  });
});
