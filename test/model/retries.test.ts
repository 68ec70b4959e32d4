import { describe, expect, test } from "vitest";
import { CALL, expectWithin, hop, hopMetrics, run, sendTimes } from "./support.js";

const DOWN = "faults: {kind: outage, target: db, for: none}";
const timesOf = (call, top = DOWN, service = "") => sendTimes(hop({ call, top, service }));

describe("backoff", () => {
  test.each([
    ["fixed, base: 1s", [0, 1, 2, 3, 4]],
    ["linear, base: 1s, cap: 3s", [0, 1, 3, 6, 9]],
    ["exponential, base: 1s, cap: 5s", [0, 1, 3, 7, 12]],
    ["exponential, base: 1s, factor: 3", [0, 1, 4, 13, 40]],
  ])("%s", (backoff, times) => {
    expect(timesOf(`retry: {attempts: 5, backoff: {kind: ${backoff}}}`)).toEqual(times);
  });

  // Many calls at once, so that state shared between calls would show.
  test.each([
    ["equal", 1.5, 3, 2.25],
    ["full", 0, 3, 1.5],
    ["decorrelated", 2, 12, 2 + (1 + 3 * 2) / 2],
    ["{kind: proportional, spread: 20%}", 2.4, 3.6, 3],
    ["{kind: proportional, below: 0%, above: 100%}", 3, 6, 4.5],
    ["{kind: additive, max: 1s}", 3, 5, 4],
  ])("%s jitter puts the third attempt between %f s and %f s", (jitter, earliest, latest, mean) => {
    const times = [];
    const call = `retry: {attempts: 3, backoff: {kind: exponential, base: 1s}, jitter: ${jitter}}`;
    run(hop({ traffic: "kind: burst, count: 20000", call, top: DOWN }), {
      observe: (world) => world.operationEnded.push(() => times.push(world.queue.nowUs / 1e6)),
    });
    expect(times[0]).toBeGreaterThanOrEqual(earliest);
    expect(times.at(-1)).toBeLessThanOrEqual(latest);
    expect(times.at(-1) - times[0]).toBeGreaterThan(0.93 * (latest - earliest));
    expectWithin(times.reduce((a, b) => a + b) / times.length, mean, 0.01);
  });
});

describe("timeouts and deadlines", () => {
  test("a late reply is wasted work: no success, and in no latency", () => {
    const metrics = hopMetrics({ call: "timeout: 1s, retry: {attempts: 3}", service: "workers: 1, latency: 2s" });
    expect(metrics).toMatchObject({
      failed: 1,
      "latency.max": null,
      wastedWork: 1,
      "services.db.workSeconds": 6,
      [`${CALL}.timeouts`]: 3,
    });
  });

  test.each([
    ["cancel: true", "", 3],
    // The second and third attempts have expired at 2 s and 3 s, before the worker is free at 4 s.
    ["propagateDeadline: true", "", 4],
    ["", "queue: {dropAbandoned: true}", 4],
    ["", "queue: {maxWait: 2500ms}", 8],
    ["", "", 12],
  ])("work done for three abandoned 4 s attempts with [%s%s] is %i s", (option, queue, seconds) => {
    const metrics = hopMetrics({
      call: `timeout: 1s, retry: {attempts: 3}, ${option}`,
      service: `workers: 1, latency: 4s, ${queue}`,
    });
    expect(metrics["services.db.workSeconds"]).toBe(seconds);
  });

  test("a deadline cuts an attempt short, and no retry is planned past it", () => {
    const hole = "faults: {kind: blackhole, target: db}";
    expect(timesOf("timeout: 1s, deadline: 2500ms, retry: {attempts: 9}", hole)).toEqual([0, 1, 2]);
    expect(timesOf("deadline: 3s, retry: {attempts: 9, backoff: {kind: fixed, base: 1s}}")).toEqual([0, 1, 2]);
    expect(hopMetrics({ call: "deadline: 1s", service: "latency: 2s" })).toMatchObject({ failed: 1, succeeded: 0 });
  });

  test("with no timeout, a blackhole leaves the operation unfinished", () => {
    expect(hopMetrics({ top: "faults: {kind: blackhole, target: db}" })).toMatchObject({
      unfinished: 1,
      successRate: 0,
    });
  });
});

describe("what is retried", () => {
  test.each([
    [503, "", 3],
    [429, "", 3],
    ["connection", "", 3],
    [400, "", 1],
    [409, "", 1],
    [404, "on: 4xx", 3],
    [503, "on: [500, timeout]", 1],
    [503, 'on: "500, 503"', 3],
  ])("%s with [%s] makes %i attempts", (status, on, attempts) => {
    expect(
      hopMetrics({ call: `retry: {attempts: 3, ${on}}`, service: `errorRate: 100%, errors: ${status}` }).attempts,
    ).toBe(attempts);
  });

  test("a 4xx fails the same way on each attempt, and a 5xx does not", () => {
    const metrics = hopMetrics({
      traffic: "kind: burst, count: 50000",
      call: "retry: {attempts: 30, on: [4xx, 5xx]}",
      service: "errorRate: 40%, errors: {400: 25%, 503: 75%}",
    });
    expectWithin(metrics.successRate, 0.9, 0.005);
    // The other 90% fail with chance 0.3 / 0.9, so they take 1.5 attempts each.
    expectWithin(metrics.amplification, 0.1 * 30 + 0.9 * 1.5, 0.025);
  });

  test("users resubmit up to their limit, which adds load but no demand", () => {
    const metrics = hopMetrics({ client: "resubmit: {after: 5s, limit: 2}", call: "retry: {attempts: 2}", top: DOWN });
    expect(metrics).toMatchObject({ operations: 3, resubmitted: 2, usersWithErrors: 1, amplification: 6 });
  });
});

describe("Retry-After", () => {
  const times = (header, reaction, more = "") =>
    timesOf(
      `retry: {attempts: 3, backoff: {kind: fixed, base: 2s}, retryAfter: ${reaction}}, ${more}`,
      `faults: {kind: outage, target: db, for: none, retryAfter: ${header}}`,
    );

  test.each([
    ["5s", "ignore", [0, 2, 4]],
    ["5s", "obey", [0, 5, 10]],
    ["1s", "obey", [0, 1, 2]],
    ["5s", "{kind: obey, cap: 3s}", [0, 3, 6]],
    ["1s", "longer", [0, 2, 4]],
    ["9s", "{kind: longer, extra: 5s}", [0, 7, 14]],
    ["{every: 30s}", "obey", [0, 30, 60]],
    ["{at: 7s}", "obey", [0, 7, 7]],
  ])("%s, met with %s", (header, reaction, expected) => {
    expect(times(header, reaction)).toEqual(expected);
  });

  test("a period that ends while the answer travels is not waited for again", () => {
    const call = "network: 600ms, retry: {attempts: 2, retryAfter: obey}";
    expect(timesOf(call, "faults: {kind: outage, target: db, for: none, retryAfter: {every: 1s}}")).toEqual([0, 1.2]);
  });

  test("jitter only lengthens it, and no wait passes the deadline", () => {
    const [, second] = times("10s", "jitter");
    expect(second).toBeGreaterThan(10);
    expect(second).toBeLessThan(15);
    expect(times("10s", "obey", "deadline: 15s")).toEqual([0, 10]);
  });
});

describe("hedging", () => {
  test("the first of two exponential answers comes as memorylessness says", () => {
    const metrics = hopMetrics({
      traffic: "kind: burst, count: 100000",
      call: "hedge: {after: 100ms}",
      service: "latency: {kind: exponential, mean: 100ms}",
    });
    expectWithin(metrics.amplification, 1 + Math.exp(-1), 0.005);
    expectWithin(metrics["latency.mean"], 0.1 * (1 - Math.exp(-1) / 2), 0.01);
    expect(metrics[`${CALL}.hedges`]).toBe(metrics.attempts - 100000);
  });

  test("a budget gates the copies, and a refused copy does not fail the call", () => {
    const call = "hedge: {after: 1ms, attempts: 3}, budget: {kind: tokens, size: 4}";
    expect(hopMetrics({ traffic: "kind: burst, count: 10", call })).toMatchObject({ attempts: 14, succeeded: 10 });
    const bulkhead = "hedge: {after: 1ms}, bulkhead: {limit: 1}";
    expect(hopMetrics({ call: bulkhead })).toMatchObject({ attempts: 1, succeeded: 1 });
  });
});
