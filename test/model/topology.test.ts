import { describe, expect, test } from "vitest";
import { CALL, expectWithin, hop, hopMetrics, run } from "./support.js";

/** app -> api -> a, b and c, which take 1, 2 and 4 s. */
const graph = ({ api = "", calls, app = "", client = "", a = "", count = 1, top = "" }) =>
  run(`
    duration: 1h
    clients: {app: {traffic: {kind: burst, count: ${count}}, calls: {api: {network: 0ms, ${app}}}, ${client}}}
    services:
      api: {workers: 1, latency: 0s, calls: {${calls.replaceAll("{}", "{network: 0ms}")}}, ${api}}
      a: {workers: unlimited, latency: 1s, ${a}}
      b: {workers: unlimited, latency: 2s}
      c: {workers: unlimited, latency: 4s}
    ${top}`).metrics;

describe("calls", () => {
  test.each([
    ["", 7],
    ["parallel: true", 4],
    ["parallel: [b, c]", 5],
    ["parallel: [[a, b]]", 6],
  ])("with [%s] a request takes %i s, and holds its worker throughout", (api, seconds) => {
    expect(graph({ api, calls: "a: {}, b: {}, c: {}", count: 2 })).toMatchObject({
      lastSuccessAt: 2 * seconds,
      amplification: 1,
    });
  });

  test("a failure ends the sequence, and a shared dependency gets the demand of each way to it", () => {
    expect(graph({ calls: "a: {}, b: {}", a: "errorRate: 100%" })).toMatchObject({
      failed: 1,
      "services.b.attempts": 0,
    });
    expect(graph({ calls: "a: {}, again: {to: a}" })).toMatchObject({
      "services.a.attempts": 2,
      "services.a.amplification": 1,
    });
  });

  test("a call with a probability is needed again by the same request's retry, and does not disturb amplification", () => {
    const calls = "a: {probability: 30%}";
    const healthy = graph({ calls, count: 2000 });
    expectWithin(healthy["services.a.attempts"], 600, 0.1);
    expect(healthy["services.a.amplification"]).toBe(1);
    const failing = graph({ calls, count: 2000, a: "errorRate: 100%", app: "retry: {attempts: 3}" });
    expect(failing).toMatchObject({ failed: healthy["services.a.attempts"], "services.a.amplification": 3 });
  });

  test("a fallback below makes the whole operation degraded", () => {
    expect(graph({ calls: "a: {fallback: true}, b: {}", a: "errorRate: 100%" })).toMatchObject({
      degraded: 1,
      "services.b.attempts": 1,
    });
  });

  test.each([
    ["quorum", 0.01],
    ["best-effort", 1],
    ["all", 1],
  ])("a %s join with one slow shard of three ends at %f s", (join, at) => {
    const top = "faults: {kind: slowdown, target: db, instances: 1, factor: 100}";
    expect(hopMetrics({ call: `route: all, join: ${join}`, service: "instances: 3", top }).lastSuccessAt).toBe(at);
  });

  test("branches left over by a quorum run on, unless the call cancels", () => {
    const top = "faults: {kind: slowdown, target: db, instances: 1, factor: 100}";
    const work = (cancel) =>
      hopMetrics({ call: `route: all, join: quorum, cancel: ${cancel}`, service: "instances: 3", top })[
        "services.db.workSeconds"
      ];
    expect([work(false), work(true)]).toEqual([1.02, 0.03]);
  });
});

describe("who owns the retries", () => {
  const attempts = (parts) =>
    graph({ a: "errorRate: 100%", app: "retry: {attempts: 3}", calls: "a: {retry: {attempts: 3}}", ...parts })[
      "services.a.attempts"
    ];

  test("every layer, one owner, or one budget", () => {
    expect(attempts({})).toBe(9);
    expect(attempts({ calls: "a: {retry: {attempts: 3, owner: true}}" })).toBe(3);
    expect(attempts({ client: "attemptBudget: 5" })).toBe(5);
  });

  test("a caller that has left stops the layers below only by deadline or cancellation", () => {
    const leaving = (option) => attempts({ app: `timeout: 1500ms, ${option}` });
    expect([leaving(""), leaving("propagateDeadline: true"), leaving("cancel: true")]).toEqual([3, 2, 2]);
  });

  test("stacked layers multiply, and each reports its own part", () => {
    const call = "retry: {attempts: 3}, via: {sdk: {retry: {attempts: 3}}, sidecar: {retry: {attempts: 5}}}";
    expect(hopMetrics({ call, service: "errorRate: 100%" })).toMatchObject({
      attempts: 45,
      amplification: 45,
      [`${CALL}.amplification`]: 3,
      [`${CALL}.via.sdk.amplification`]: 3,
      [`${CALL}.via.sidecar.amplification`]: 5,
    });
  });

  test("a proxy turns its timeout into a 504", () => {
    const attempts = (proxy) =>
      hopMetrics({ call: `retry: {attempts: 2, on: 5xx}, via: {mesh: {timeout: 1ms, proxy: ${proxy}}}` }).attempts;
    expect([attempts(false), attempts(true)]).toEqual([1, 2]);
  });

  test("a layer that outlives its caller makes all its attempts", () => {
    const call = "timeout: 25ms, retry: {attempts: 2}, via: {sidecar: {retry: {attempts: 9}, outlivesCaller: true}}";
    expect(hopMetrics({ call, service: "errorRate: 100%" }).attempts).toBe(18);
  });

  test("an outer timeout ends the layer under it", () => {
    const call = "timeout: 25ms, retry: {attempts: 2}, via: {sidecar: {retry: {attempts: 100}}}";
    expect(hopMetrics({ call, service: "errorRate: 100%" }).attempts).toBe(6);
  });
});

describe("routes", () => {
  const latency = (route) =>
    hopMetrics({
      duration: "2h",
      traffic: "kind: poisson, rate: 28/s",
      call: `route: ${route}`,
      service: "instances: 4, workers: 1, latency: {kind: exponential, mean: 100ms}",
    })["latency.mean"];

  test("random makes M/M/1 queues, round-robin E4/M/1 queues, and least-busy comes near M/M/4", () => {
    expectWithin(latency("random"), 1 / (10 - 7), 0.03);
    let root = 0.5;
    for (let i = 0; i < 200; i++) root = (28 / (28 + 10 * (1 - root))) ** 4;
    expectWithin(latency("round-robin"), 0.1 / (1 - root), 0.03);
    expect(latency("least-busy")).toBeGreaterThan(0.1357);
    expect(latency("least-busy")).toBeLessThan(0.1357 * 1.25);
  });

  test("least-busy spreads a burst exactly", () => {
    const service = "instances: 7, workers: 1";
    expect(hopMetrics({ traffic: "kind: burst, count: 700", call: "route: least-busy", service }).lastSuccessAt).toBe(
      1,
    );
  });

  test.each([
    ["same", 50],
    ["next", 100],
    ["other", 100],
  ])("retrying on the %s instance when one of two is down", (instance, succeeded) => {
    const top = "faults: {kind: outage, target: db, instances: 1, for: none}";
    const call = `retry: {attempts: 2, instance: ${instance}}`;
    expect(hopMetrics({ traffic: "kind: even, rate: 1/s", call, service: "instances: 2", top }).succeeded).toBe(
      succeeded,
    );
  });

  test("a 10% budget on the fan-out gives each of 15 sick shards 1 + 10/15", () => {
    const metrics = hopMetrics({
      duration: "60s",
      traffic: "kind: poisson, rate: 50/s",
      call: "route: all, timeout: 100ms, retry: {attempts: 4}, budget: {kind: ratio, ratio: 10%, floor: 0/s}",
      service: "instances: 100",
      top: "faults: {kind: blackhole, target: db, instances: 15}",
    });
    expectWithin(metrics.amplification, 1.1, 0.002);
    expectWithin(metrics["services.db.worstInstanceAmplification"], 1 + 10 / 15, 0.025);
  });

  test("15 of 100 shards that time out get 4 times the load, and show it in their own series", () => {
    const { metrics, timeline } = run(
      hop({
        duration: "10s",
        traffic: "kind: even, rate: 10/s, until: 9s",
        call: "route: all, timeout: 10ms, retry: {attempts: 4}",
        service: "instances: 100, latency: 5ms",
        top: "faults: {kind: blackhole, target: db, instances: 15}",
      }),
      { timeline: true },
    );
    expect(metrics).toMatchObject({ amplification: 1.45, "services.db.worstInstanceAmplification": 4 });
    const { retries, latency } = timeline.instances.db;
    expect([retries[14][3], retries[15][3], latency[14][3], latency[15][3]]).toEqual([30, 0, 0.01, 0.005]);
  });
});

test("a flushed cache refills as 1 − exp(−hits / entries), and only through successes", () => {
  const hitRates = (faults) =>
    run(
      `
      duration: 12s
      clients: {app: {traffic: {kind: even, rate: 10000/s}, calls: {web: {}}}}
      services:
        web: {workers: unlimited, latency: 1ms, cache: {hitRate: 90%, entries: 45000}, calls: {db: {}}}
        db: {workers: unlimited, latency: 1ms}
      faults: [{kind: flush, target: web, at: 2s}, ${faults}]`,
      { timeline: true },
    ).timeline.series["services.web.cacheHitRate"];
  const refilling = hitRates("");
  expectWithin(refilling[1], 0.9, 0.015);
  expectWithin(refilling[7], 0.9 * (1 - Math.exp(-5.5 / 5)), 0.03);
  expect(hitRates("{kind: outage, target: db, at: 1s, for: none}")[11]).toBe(0);
});
