import { describe, expect, test } from "vitest";
import { describeMetric } from "../../src/metrics/catalogue.js";
import { expectWithin, hop, hopMetrics, read, run } from "./support.js";

const outage = (text) => `faults: {kind: outage, target: db, ${text}}`;
const EVEN = "kind: even, rate: 100/s";

describe("effective downtime", () => {
  test("a healthy run has none, also when its last operations are unfinished", () => {
    const { metrics, ending } = run(hop({ traffic: EVEN, service: "latency: 3s" }));
    expect(metrics).toMatchObject({
      effectiveDowntime: 0,
      recovered: 1,
      recoveredAt: null,
      successRate: 1,
      unfinished: 300,
    });
    expect(ending).toBe("recovered");
  });

  test("slow successes are downtime", () => {
    expect(hopMetrics({ traffic: EVEN, service: "latency: 6s" })).toMatchObject({
      effectiveDowntime: 100,
      recovered: 0,
    });
  });

  test("thin traffic widens the windows, and too thin gives no verdict", () => {
    const downtime = hopMetrics({
      duration: "10m",
      traffic: "kind: poisson, rate: 1/s",
      top: outage("at: 100s, for: 200s"),
    }).effectiveDowntime;
    expectWithin(downtime, 210, 0.15);
    const { metrics, ending } = run(hop({ traffic: "kind: even, rate: 6/min", top: outage("for: none") }));
    expect([metrics.effectiveDowntime, metrics.recovered, ending]).toEqual([null, null, "unjudged"]);
  });

  test("quiet time is down only while users wait or are due to resubmit", () => {
    const parts = { traffic: "kind: burst, count: 100", top: outage("for: 10s") };
    expect(hopMetrics(parts)).toMatchObject({ effectiveDowntime: 1, recovered: 1 });
    expect(hopMetrics({ ...parts, client: "resubmit: {after: 30s}" })).toMatchObject({
      effectiveDowntime: 30,
      recovered: 1,
    });
    expect(
      hopMetrics({ ...parts, call: "retry: {attempts: 2, backoff: {kind: fixed, base: 20s}}" }).effectiveDowntime,
    ).toBe(20);
  });

  test("a near miss that is over is a recovery", () => {
    const parts = { traffic: "kind: burst, count: 100", service: "workers: 85, latency: 3s" };
    expect(hopMetrics(parts)).toMatchObject({ effectiveDowntime: 6, recovered: 1, recoveredAt: 6 });
  });

  test.each(["at: 96s}", "at: 20s}, slo: {latency: 90s}"])(
    "a run that ends with everyone hanging has not recovered: %s",
    (rest) => {
      const result = run(hop({ traffic: EVEN, top: `faults: {kind: blackhole, target: db, ${rest}` }));
      expect([result.ending, result.lowerBounds]).toEqual(["fault-active", ["effectiveDowntime"]]);
    },
  );

  test.each([
    ["99.9%", "0.01%"],
    ["99%", "0.5%"],
  ])("an SLO of %s is not failed by the odd error at %s", (success, errorRate) => {
    const parts = { duration: "10m", traffic: "kind: poisson, rate: 100/s", service: `errorRate: ${errorRate}` };
    for (let seed = 1; seed <= 10; seed++) {
      const { ending, warnings } = run(
        hop({ ...parts, top: `slo: {success: ${success}}, ${outage("at: 1m, for: 30s")}` }),
        { seed },
      );
      expect([ending, warnings]).toEqual(["recovered", []]);
    }
  });

  test.each(["20s", "20.005s", "20.5s"])(
    "a closed loop whose users all hang from %s for 30 s is down, though it starts nothing",
    (at) => {
      const top = `faults: {kind: blackhole, target: db, at: ${at}, for: 30s}`;
      const metrics = hopMetrics({
        traffic: "kind: closed, users: 5",
        call: "timeout: 1s, retry: {attempts: unlimited}",
        top,
      });
      expectWithin(metrics.effectiveDowntime, 30, 0.04);
      expect(metrics.recovered).toBe(1);
    },
  );

  test("a second burst is no relapse, and two perfect seconds after an outage are a recovery", () => {
    const traffic = [EVEN, "kind: burst, count: 9000, at: 10s", "kind: burst, count: 9000, at: 70s"];
    expect(hopMetrics({ traffic, service: "workers: 10" }).recovered).toBe(1);
    expect(hopMetrics({ traffic: EVEN, top: outage("at: 10s, for: 88s") }).recovered).toBe(1);
  });

  test("the excursions of a stable queue are no relapses", () => {
    const parts = { duration: "1h", traffic: "kind: poisson, rate: 5/s", top: "slo: {latency: 1s}" };
    const service = "workers: 1, latency: {kind: exponential, mean: 100ms}";
    for (let seed = 1; seed <= 10; seed++) expect(hopMetrics({ ...parts, service }, seed).recovered).toBe(1);
  });

  test.each([
    [
      {
        traffic: "kind: closed, users: 10, think: 100ms",
        top: "faults: {kind: blackhole, target: db, at: 20s, for: 3s}",
      },
      "stuck",
    ],
    [{ duration: "110s", traffic: "kind: even, rate: 1/s", top: outage("at: 105s, for: 50s") }, "fault-active"],
    [
      {
        duration: "10m",
        traffic: "kind: even, rate: 50/s",
        top: "faults: {kind: errors, target: db, at: 9m, rate: 15%}",
      },
      "fault-active",
    ],
    [
      {
        duration: "1h",
        traffic: "kind: poisson, rate: 30/s",
        top: "faults: {kind: slowdown, target: db, at: 3580s, factor: 200}",
      },
      "recovered",
    ],
    [{ traffic: "kind: burst, count: 100", service: "errorRate: 100%" }, "stuck"],
  ])("%j ends %s", (parts, ending) => {
    for (let seed = 1; seed <= 4; seed++) expect(run(hop(parts), { seed }).ending).toBe(ending);
  });

  test("a service that never answered has not recovered", () => {
    expect(hopMetrics({ traffic: "kind: burst, count: 100", service: "errorRate: 100%" }).recovered).toBe(0);
  });

  test("silence is no recovery while the service is still down", () => {
    expect(hopMetrics({ traffic: "kind: burst, count: 100", top: outage("for: none") }).recovered).toBe(0);
  });

  test("the fast successes at the end of a run do not hide the slow failures", () => {
    const top = "faults: {kind: blackhole, target: db, instances: 1, at: 50s}";
    expect(hopMetrics({ traffic: EVEN, service: "instances: 2", top })).toMatchObject({
      effectiveDowntime: 50,
      recovered: 0,
    });
  });

  test("a healthy error rate does not fail recovery by chance, and one below the SLO always does", () => {
    const recovered = (errorRate) =>
      Array.from(
        { length: 30 },
        (_, seed) =>
          hopMetrics({ traffic: "kind: poisson, rate: 20/s", service: `errorRate: ${errorRate}` }, seed).recovered,
      );
    expect(recovered("5%")).not.toContain(0);
    expect(recovered("15%")).not.toContain(1);
  });

  test("a good spell that is shorter than those between relapses is no recovery", () => {
    const parts = { traffic: EVEN, service: "rateLimit: {rate: 50/s, window: 20s}" };
    expect(hopMetrics({ ...parts, duration: "108s" }).recovered).toBe(0);
  });
});

describe("a run that ends while down", () => {
  const backlog = {
    traffic: "kind: poisson, rate: 90/s",
    service: "workers: 1, latency: 10ms",
    top: "faults: {kind: pause, target: db, at: 5s, for: 20s}",
  };

  test.each([
    ["draining", backlog],
    [
      "draining",
      {
        traffic: "kind: even, rate: 900/s",
        service: "workers: 10, queue: {limit: 10}, warmup: {duration: 200s}",
        top: outage("at: 5s, for: 5s"),
      },
    ],
    ["draining", { traffic: EVEN, call: "breaker: {kind: consecutive, openFor: 5m}", top: outage("at: 5s, for: 1s") }],
    ["stuck", { ...backlog, call: "timeout: 1s, retry: {attempts: 3}" }],
    ["fault-active", { traffic: EVEN, top: outage("at: 5s, for: 1h") }],
    ["draining", { traffic: EVEN, service: "recovery: {duration: 10m}", top: outage("at: 5s") }],
    ["stuck", { traffic: EVEN, service: "recovery: {duration: 10s, setback: 1s}", top: outage("at: 5s") }],
  ])("is %s, with its downtime a lower bound", (ending, parts) => {
    const result = run(hop(parts));
    expect(result.ending).toBe(ending);
    expect(result.lowerBounds).toContain("effectiveDowntime");
  });

  test("a crash loop is stuck, wherever in its cycle the run ends", () => {
    const service = "workers: 1, latency: 1s, crash: {above: 100}, recovery: {duration: 9s}";
    for (let seconds = 100; seconds < 112; seconds++) {
      expect(run(hop({ duration: `${seconds}s`, traffic: EVEN, service })).ending).toBe("stuck");
    }
  });

  test("and a slow drain recovers in a longer run", () => {
    expect(run(hop({ ...backlog, duration: "10m" })).ending).toBe("recovered");
  });
});

describe("load", () => {
  const parts = { traffic: EVEN, call: "retry: {attempts: 4}", top: outage("at: 10s, for: 10s") };

  test("a long run dilutes amplification, but not that of the incident", () => {
    const { metrics, incident } = run(hop(parts));
    expect(metrics).toMatchObject({ amplification: 1.3, incidentAmplification: 4, peakRate: 400 });
    expect(incident).toEqual({ from: 10, until: 20 });
  });

  test("an incident with no fault began when its failing operations did", () => {
    const traffic = ["kind: burst, count: 1", "kind: burst, count: 100, at: 20s"];
    const result = run(hop({ traffic, call: "timeout: 3s, retry: {attempts: 2}", service: "latency: 1m" }));
    expect([result.incident, result.metrics.incidentAmplification]).toEqual([{ from: 20, until: 27 }, 2]);
  });

  test("quiet time between two outages is no part of the incident, and retries that come late are", () => {
    const faults =
      "faults: [{kind: outage, target: db, at: 10s, for: 5s}, {kind: outage, target: db, at: 80s, for: 5s}]";
    expect(hopMetrics({ ...parts, top: faults }).incidentAmplification).toBe(4);
    const call = "retry: {attempts: 2, backoff: {kind: fixed, base: 3s}}";
    expect(hopMetrics({ ...parts, call, top: outage("at: 10s, for: 2s") }).incidentAmplification).toBe(600 / 400);
  });

  test("uneven routing is no amplification", () => {
    const scaled = { duration: "5m", traffic: EVEN, service: "workers: 1, autoscale: {max: 8, target: 20%}" };
    expect(hopMetrics(scaled)["services.db.worstInstanceAmplification"]).toBe(1);
    const metrics = hopMetrics({ duration: "10s", traffic: EVEN, call: "route: random", service: "instances: 100" });
    expect(metrics["services.db.worstInstanceAmplification"]).toBe(1);
  });

  test("a day's series is short and keeps its one-second peak", () => {
    const traffic = ["kind: even, rate: 1/min", "kind: burst, count: 5000, at: 40001s"];
    const { series } = run(hop({ duration: "1d", traffic }), { timeline: true }).timeline;
    expect(series["services.db.peakRate"].length).toBeLessThanOrEqual(1200);
    expect(Math.max(...series["services.db.peakRate"])).toBe(5000);
  });

  test("the catalogue describes every metric", () => {
    expect(Object.keys(hopMetrics(parts)).filter((name) => !describeMetric(name))).toEqual([]);
  });
});

describe("warnings", () => {
  const warnings = (parts) => run(hop({ traffic: EVEN, ...parts })).warnings.map(({ message }) => message);

  test.each([
    [{ top: outage("at: 1h, for: 1s") }, "starts after the run has ended"],
    [{ top: outage("at: 1s") }, "ends as it starts"],
    [{ call: "breaker: {kind: consecutive, scope: target}", service: "instances: 2" }, "use ejection"],
    [{ call: "retry: {attempts: 2, jitter: full}" }, "full jitter spreads the backoff, and there is none"],
    [{ call: "retry: {backoff: {kind: linear, base: 1s, factor: 2}}" }, "does not use factor"],
    [{ traffic: "kind: burst, count: 5", top: outage("at: 1s, for: 1s") }, "nothing called db"],
    [{ service: "errorRate: 50%", top: outage("at: 20s, for: 1s") }, "unhealthy before any fault"],
    [{ service: "workers: 1, latency: 11ms", top: outage("at: 5s, for: 1s") }, "110% of its workers"],
  ])("%j", (parts, text) => {
    expect(warnings(parts)).toEqual([expect.stringContaining(text)]);
  });

  test("none for a sound scenario", () => {
    const onTheWire = { traffic: "kind: burst, count: 5, at: 9.9s", call: "network: 200ms" };
    expect(warnings({ ...onTheWire, top: outage("at: 10s, for: 1s") })).toEqual([]);
    expect(warnings({ top: "faults: {kind: pause, target: db, at: 20s, for: 30s}", service: "latency: 2s" })).toEqual(
      [],
    );
  });
});

test.each([
  [{ top: outage("for: 1s, instances: all") }, 100],
  [{ top: outage("for: 1s, instances: 0") }, 0],
  [{ top: outage("for: 1s"), call: "retry: none" }, 100],
  [{ top: outage("for: 1s"), call: "retry: {attempts: 9}, budget: {kind: tokens, size: 0}" }, 100],
  [{ top: outage("for: 1s"), service: "recovery: {duration: 0s}" }, 100],
  [{ top: outage("for: 1s"), service: "recovery: {duration: 1s, tolerance: unlimited, setback: 1s}" }, 200],
])("the far end of a sweep, %j, fails %i attempts", (parts, failed) => {
  expect(hopMetrics({ traffic: EVEN, ...parts })).toMatchObject({ failed, attempts: 10000 });
});

describe("contradictions and limits", () => {
  test.each([
    [{ call: "join: quorum" }, "calls.db.join: join needs route: all"],
    [{ call: "route: all, join: {kind: quorum, need: 2}" }, "join.need: db has only 1"],
    [{ call: "retry: {retries: 3}" }, "Write attempts: 4"],
    [{ call: "retry: {attempts: 2}, hedge: {after: 1s}" }, "either hedges or retries"],
    [{ call: "retry: {backoff: {kind: linear, base: 2s, cap: 1s}}" }, "backoff.cap: cap is below base"],
    [{ call: "budget: {kind: ratio, scope: target}" }, "budget.scope"],
    [{ call: "budget: {kind: ratio, ratio: 20}" }, "write 20%"],
    [{ call: "breaker: {kind: rate, calls: 10, minimumCalls: 20}" }, "could never see 20"],
    [{ call: "optional: true, fallback: true" }, "not both"],
    [{ service: "errors: {503: 50%}" }, "add up to 100%"],
    [{ service: "warmup: {duration: 1s}" }, "limited number of workers"],
    [{ service: "calls: {db: {}}" }, "closes a cycle, db -> db"],
    [{ top: "faults: {kind: outage, target: dbb}" }, 'faults.0.target: unknown service "dbb". Did you mean "db"?'],
    [{ top: "faults: {kind: outage, target: db, instances: 2}" }, "only 1 instances"],
    [{ top: "faults: {kind: flush, target: db}" }, "no cache"],
    [{ call: "retry: {attempts: unlimited}", top: outage("for: 1s") }, "takes no simulated time"],
    [{ traffic: "kind: closed, users: 1", service: "latency: 0s" }, "takes no simulated time"],
    [
      { client: "instances: 5000", service: "instances: 5000", call: "bulkhead: {limit: 1, scope: target}" },
      "calls.db: defences keep 25,001,000",
    ],
    [{ client: "instances: 100000", call: "breaker: {kind: rate, calls: 100000}" }, "remembers fewer calls"],
    [{ traffic: "kind: burst, count: 9000000" }, "raise limits.inFlight"],
    [{ traffic: "kind: poisson, rate: 1000000/s", duration: "1d" }, "raise limits.events"],
  ])("%j", (parts, text) => {
    expect(read(hop(parts)).problems).toEqual([expect.stringContaining(text)]);
  });

  test.each([
    [{ top: "limits: {inFlight: 1000}, faults: {kind: blackhole, target: db}" }, ["limits", "inFlight"]],
    [
      { top: "limits: {events: 50000}", call: "retry: {attempts: 100}", service: "errorRate: 100%" },
      ["limits", "events"],
    ],
  ])("a run is refused when it reaches %j", (parts, path) => {
    expect(() => run(hop({ traffic: EVEN, ...parts }))).toThrow(expect.objectContaining({ name: "RunRefused", path }));
  });
});
