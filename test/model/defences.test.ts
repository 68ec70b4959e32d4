import { describe, expect, test } from "vitest";
import { CALL, expectWithin, hop, hopMetrics, run, sendTimes } from "./support.js";

const DOWN = "faults: {kind: outage, target: db, for: none}";
const ONE_A_SECOND = "kind: even, rate: 1/s";
const refused = (metrics, reason) => metrics[`${CALL}.refused.${reason}`];

describe("budgets", () => {
  const retries = (budget, parts = {}) =>
    hopMetrics({
      duration: "30s",
      traffic: ONE_A_SECOND,
      top: DOWN,
      ...parts,
      call: `retry: {attempts: 3}, budget: {${budget}}, ${parts.call ?? ""}`,
    })[`${CALL}.retries`];

  test("ratio: a share of requests, plus the floor", () => {
    const traffic = "kind: even, rate: 1000/s";
    expect(retries("kind: ratio, ratio: 10%, floor: 0/s", { traffic })).toBe(3000);
    expect(retries("kind: ratio, ratio: 0%", { traffic: "kind: burst, count: 1000" })).toBe(100);
    expectWithin(retries("kind: ratio", { traffic }), 0.2 * 30000 + 10 * 30, 0.005);
    // As in Linkerd, failures earn nothing, which leaves the floor.
    expect(retries("kind: ratio, earnedBy: answer", { traffic })).toBe(300);
  });

  test("tokens: the AWS quota of 500 at 14 a retry gives 35, and 100 when throttled", () => {
    const aws = "kind: tokens, size: 500, retryCost: 14, throttleCost: 5";
    expect(retries(aws)).toBe(35);
    expect(retries(aws, { duration: "90s", top: "faults: {kind: outage, target: db, for: none, status: 429}" })).toBe(
      100,
    );
    expect(retries("kind: tokens, size: 1, refill: 6/min")).toBe(3);
  });

  test("tokens filled by successes: load is 1 / (1 − r(1 − p))", () => {
    const call = "retry: {attempts: unlimited}, budget: {kind: tokens, size: 50, perSuccess: 0.1}";
    const metrics = hopMetrics({ traffic: "kind: poisson, rate: 1000/s", call, service: "errorRate: 50%" });
    expectWithin(metrics.amplification, 1 / 0.95, 0.002);
  });

  test("tokens with refund: a retry that succeeds costs nothing", () => {
    const faults = [0, 1, 2, 3].map((at) => `{kind: outage, target: db, at: ${at}s, for: 1ms}`);
    const parts = (refund) => ({
      duration: "4s",
      traffic: ONE_A_SECOND,
      top: `faults: [${faults}]`,
      call: `retry: {attempts: 2, backoff: {kind: fixed, base: 5ms}}, budget: {kind: tokens, size: 1, refund: ${refund}}`,
    });
    expect([hopMetrics(parts(true)).succeeded, hopMetrics(parts(false)).succeeded]).toEqual([4, 1]);
  });

  test("grpc: from ten tokens, failures 1 to 4 may retry; 1 and 2 of one call and 1 of the next do", () => {
    expect(retries("kind: grpc")).toBe(3);
  });

  test("grpc, judged after the wait, sees the failures that came meanwhile", () => {
    const call = (checked) =>
      `retry: {attempts: 2, backoff: {kind: fixed, base: 1s}}, budget: {kind: grpc, checked: ${checked}}`;
    const attempts = (checked) =>
      hopMetrics({ traffic: "kind: burst, count: 10", call: call(checked), top: DOWN }).attempts;
    expect([attempts("before-wait"), attempts("after-wait")]).toEqual([14, 10]);
  });

  test("concurrency: retries in backoff hold their places, and give them back", () => {
    const call = "retry: {attempts: 2, backoff: {kind: fixed, base: 1s}}, budget: {kind: concurrency, ratio: 0%}";
    const traffic = ["kind: burst, count: 10", "kind: burst, count: 10, at: 500ms", "kind: burst, count: 10, at: 2s"];
    const metrics = hopMetrics({ traffic, call, top: DOWN });
    expect([metrics[`${CALL}.retries`], refused(metrics, "budget")]).toEqual([6, 24]);
  });

  test("guard: retries go off after the streak, and on again after a good one", () => {
    const top = "faults: [{kind: outage, target: db, for: 10s}, {kind: outage, target: db, at: 20s, for: 10s}]";
    expect(retries("kind: guard, streak: 4", { top })).toBe(2 * 4 * 2);
    expect(retries("kind: guard, streak: 4, start: off", { top })).toBe(4 * 2);
  });

  test("each scope has its own number of buckets", () => {
    const parts = { client: "instances: 3", service: "instances: 4", call: "route: all" };
    const byScope = ["fleet", "call", "target"].map((scope) =>
      retries(`kind: tokens, size: 5, scope: ${scope}`, parts),
    );
    expect(byScope).toEqual([5, 15, 60]);
  });
});

describe("breakers", () => {
  const times = (breaker, top = DOWN, service = "") =>
    sendTimes(
      hop({ duration: "30s", traffic: ONE_A_SECOND, call: `breaker: {openFor: 10s, ${breaker}}`, top, service }),
    );

  test("consecutive: opens, probes once, and opens again", () => {
    expect(times("kind: consecutive, failures: 3")).toEqual([0, 1, 2, 12, 22]);
  });

  test("closes after its probes, and logs each change", () => {
    const call = "breaker: {kind: consecutive, failures: 3, openFor: 10s, probes: 2}";
    const top = "faults: {kind: outage, target: db, for: 5s}";
    const { metrics, timeline } = run(hop({ duration: "30s", traffic: ONE_A_SECOND, call, top }), { timeline: true });
    expect(timeline.breakerChanges.map(({ at, state }) => [at, state])).toEqual([
      [2, "open"],
      [12, "half-open"],
      [13.01, "closed"],
    ]);
    expect([refused(metrics, "breaker"), metrics.succeeded]).toEqual([9, 18]);
  });

  test("rate: needs its minimum, then judges all its probes together", () => {
    expect(times("kind: rate, calls: 10, minimumCalls: 5, probes: 3")).toEqual([0, 1, 2, 3, 4, 14, 15, 16, 26, 27, 28]);
    // One failure in three probes is under 50%.
    const top = "faults: {kind: outage, target: db, for: 14500ms}";
    expect(times("kind: rate, calls: 10, minimumCalls: 5, probes: 3", top)).toHaveLength(5 + 16);
  });

  test.each(["calls: 10", "window: 10s, minimumCalls: 10"])("rate over %s forgets older calls", (window) => {
    const top = "faults: {kind: outage, target: db, at: 20s, for: none}";
    expect(times(`kind: rate, ${window}`, top).at(-1)).toBe(24);
  });

  test("rate: slow successes open it too", () => {
    expect(times("kind: rate, calls: 4, slowAfter: 100ms", "", "latency: 200ms").slice(0, 5)).toEqual([0, 1, 2, 3, 14]);
  });

  test("a ramp lets in its shares in turn", () => {
    const call = "breaker: {kind: consecutive, openFor: 1s, ramp: {steps: [5%, 25%, 100%], every: 2s}}";
    const top = "faults: {kind: outage, target: db, for: 500ms}";
    const input = hop({ duration: "8s", traffic: "kind: even, rate: 20000/s", call, top, service: "latency: 0s" });
    const sent = run(input, { timeline: true }).timeline.series["services.db.firstAttempts"];
    for (const [second, share] of [
      [2, 0.05],
      [4, 0.25],
      [6, 1],
    ])
      expectWithin(sent[second], 20000 * share, 0.08);
  });

  test("retries-only lets every first attempt through", () => {
    const call = "retry: {attempts: 3}, breaker: {kind: consecutive, failures: 5, retriesOnly: true, openFor: 10s}";
    expect(hopMetrics({ duration: "30s", traffic: ONE_A_SECOND, call, top: DOWN }).attempts).toBe(30 + 3);
  });

  test("per shard, only the sick shards are cut off", () => {
    const call = "route: all, join: best-effort, breaker: {kind: consecutive, scope: target, openFor: 1h}";
    const top = "faults: {kind: outage, target: db, instances: 2, for: none}";
    const metrics = hopMetrics({ traffic: ONE_A_SECOND, call, top, service: "instances: 10" });
    expect(metrics).toMatchObject({ attempts: 8 * 100 + 2 * 5, succeeded: 100, [`${CALL}.breaker.opens`]: 2 });
  });

  test.each(["round-robin", "random", "least-busy"])(
    "ejection routes %s around a sick instance, for longer each time",
    (route) => {
      const call = `route: ${route}, ejection: {failures: 5, for: 20s}`;
      const top = "faults: {kind: outage, target: db, instances: 1, for: none}";
      const metrics = hopMetrics({ traffic: "kind: even, rate: 50/s", call, top, service: "instances: 4" });
      // Out at about 0 s, 20 s and 60 s.
      expect(metrics).toMatchObject({ failed: 15, [`${CALL}.ejections`]: 3 });
    },
  );
});

describe("other defences", () => {
  test("a bulkhead is an Erlang loss system", () => {
    const parts = {
      duration: "1h",
      traffic: "kind: poisson, rate: 50/s",
      call: "bulkhead: {limit: 5}",
      service: "latency: 100ms",
    };
    const metrics = hopMetrics(parts);
    expectWithin(refused(metrics, "bulkhead") / metrics.operations, 0.28487, 0.01);
  });

  test("adaptive throttling sends k times what is accepted", () => {
    const call = "throttle: {kind: adaptive, k: 2, window: 10s}";
    const metrics = hopMetrics({
      duration: "5m",
      traffic: "kind: poisson, rate: 1000/s",
      call,
      service: "rateLimit: {rate: 100/s}",
    });
    expectWithin(metrics.attempts, 2 * 100 * 300, 0.02);
    expect(refused(hopMetrics({ traffic: "kind: burst, count: 1000", call }), "throttle")).toBe(0);
  });

  test("a fallback is degraded and no success; an optional call's failure is ignored", () => {
    const parts = { traffic: "kind: even, rate: 50/s", client: "resubmit: {after: 1s}", top: DOWN };
    const counts = { succeeded: 0, failed: 5000, degraded: 5000, usersWithErrors: 0, resubmitted: 0 };
    expect(hopMetrics({ ...parts, call: "fallback: true" })).toMatchObject({ ...counts, effectiveDowntime: 100 });
    const accepting = { ...parts, call: "fallback: true", top: `${DOWN}, slo: {acceptDegraded: true}` };
    expect(hopMetrics(accepting)).toMatchObject({ ...counts, effectiveDowntime: 0 });
    expect(hopMetrics({ ...parts, call: "optional: true" })).toMatchObject({ succeeded: 5000, degraded: 0 });
  });

  test("an operator's new retry limit reaches calls under way, and a new budget only new calls", () => {
    const call = "retry: {attempts: unlimited, backoff: {kind: fixed, base: 1s}}";
    const action = (change) => `${DOWN}, actions: {kind: policy, target: ${CALL}, at: 4500ms, ${change}}`;
    expect(sendTimes(hop({ call, top: action("retry: {attempts: 2}") }))).toEqual([0, 1, 2, 3, 4, 5]);
    const traffic = ["kind: burst, count: 1", "kind: burst, count: 1, at: 10s"];
    expect(hopMetrics({ call, traffic, top: action("budget: {kind: tokens, size: 2}") }).attempts).toBe(100 + 3);
  });
});
