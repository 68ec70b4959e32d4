import { describe, expect, test } from "vitest";
import { randomStream } from "../../../src/kernel/random.js";
import { Operations } from "../../../src/model/lineage/operations.js";
import { runOnce } from "../../../src/model/simulation.js";
import { explain } from "../../../src/study/explain/explain.js";
import { randomScenario } from "../../support/random-scenario.js";
import { chain, explained, loadIfSound, simulated } from "./support.js";

const ROUNDS = Number(process.env.ROUNDS ?? 1);
const THREE = "retry: {attempts: 3}";
const DOWN = "faults: {kind: outage, target: db, for: none}";
const SILENT = "faults: {kind: blackhole, target: db}";
const EVERY_100MS = "retry: {attempts: unlimited, backoff: {kind: fixed, base: 100ms}}";

describe("the worst case is what a total failure gives", () => {
  // biome-ignore format: a table reads best a row to a line
  test.each([
    ["two layers", 9, { outer: THREE, inner: THREE, top: DOWN }],
    ["stacked layers on a hop", 24, { outer: THREE, inner: "retry: {attempts: 2}, via: {mesh: {retry: {attempts: 4}}}", top: DOWN }],
    ["hedging", 6, { outer: "hedge: {after: 10ms}", inner: THREE, top: DOWN }],
    ["a fan-out", 9, { outer: THREE, inner: `route: all, ${THREE}`, db: "instances: 20", top: DOWN }],
    ["a probability", 9, { outer: THREE, inner: `probability: 30%, ${THREE}`, top: DOWN }],
    ["an owner", 3, { outer: THREE, inner: "retry: {attempts: 3, owner: true}", top: DOWN }],
    ["an owner under via", 3, { inner: `${THREE}, via: {mesh: {retry: {attempts: 3, owner: true}}}`, top: DOWN }],
    ["an owner under a timeout", 9, { outer: `timeout: 50ms, ${THREE}`, inner: "timeout: 40ms, retry: {attempts: 3, owner: true}", top: SILENT }],
    ["an owner under a timeout that is not retried", 3, { outer: "timeout: 50ms, retry: {attempts: 3, on: 5xx}", inner: "retry: {attempts: 3, owner: true}", top: DOWN }],
    ["an owner that a Retry-After keeps past the timeout above", 6, { inner: `timeout: 100ms, ${THREE}, via: {mesh: {timeout: 10ms, outlivesCaller: true, retry: {attempts: 2, owner: true, retryAfter: obey}}}`, top: "faults: {kind: outage, target: db, for: none, retryAfter: 1s}" }],
    ["an optional call", 3, { outer: THREE, inner: `optional: true, ${THREE}`, top: DOWN }],
    ["a fallback, which users do not resubmit", 3, { client: "resubmit: {after: 1s}", inner: `fallback: true, ${THREE}`, top: DOWN }],
    ["retries of timeouts only, with no timeout", 3, { outer: "retry: {attempts: 3, on: timeout}", inner: THREE, top: DOWN }],
    ["retries of a connection failure that a service in between turns into a 502", 3, { outer: "retry: {attempts: 3, on: connection}", inner: THREE, top: "faults: {kind: outage, target: db, for: none, status: connection}" }],
    ["a proxy that turns its timeout into a 504", 2, { inner: "retry: {attempts: 3, on: timeout}, via: {mesh: {proxy: true, timeout: 10ms, retry: {attempts: 2}}}", top: SILENT }],
    ["a deadline", 10, { inner: `deadline: 1s, ${EVERY_100MS}`, top: DOWN }],
    ["a deadline that is passed down", 5, { outer: "timeout: 500ms, propagateDeadline: true", inner: EVERY_100MS, top: DOWN }],
    ["a caller that cancels", 10, { outer: "timeout: 500ms, cancel: true, retry: {attempts: 2}", inner: EVERY_100MS, top: DOWN }],
    ["a layer that outlives the one above", 20, { inner: "timeout: 150ms, retry: {attempts: 2}, via: {mesh: {outlivesCaller: true, retry: {attempts: 10, backoff: {kind: fixed, base: 100ms}}}}", top: DOWN }],
    ["an attempt budget", 4, { client: "attemptBudget: 4", outer: THREE, inner: THREE, top: DOWN }],
    ["an attempt budget over a probability", 4, { client: "attemptBudget: 4", outer: THREE, inner: `probability: 10%, ${THREE}`, top: DOWN }],
    ["an attempt budget shared by shards", 1.2, { client: "attemptBudget: 5", inner: `route: all, ${THREE}`, db: "instances: 20", top: DOWN }],
    ["resubmission, which an owner does not stop", 9, { client: "resubmit: {after: 1s, limit: 2}", outer: THREE, inner: "retry: {attempts: 3, owner: true}", top: DOWN }],
    ["writes that are never retried", 1, { inner: "retry: {attempts: 3, unsafeWrites: never}", db: "sideEffect: true", top: DOWN }],
  ])("%s: %d", (_, times, parts) => {
    expect(explained(chain(parts)).metrics["services.db.worstCaseAmplification"]).toBe(times);
    expect(simulated(chain(parts))["services.db.amplification"]).toBeCloseTo(times, 9);
  });

  test("an emptied cache", () => {
    const scenario = chain({
      traffic: "kind: even, rate: 2000/s, until: 5s",
      api: "cache: {hitRate: 80%, entries: 100}",
      inner: THREE,
      top: "faults: [{kind: flush, target: api}, {kind: outage, target: db, for: none}]",
    });
    expect(explained(scenario).metrics["services.db.worstCaseAmplification"]).toBe(15);
    expect(simulated(scenario)["services.db.amplification"] / 15).toBeCloseTo(1, 1);
  });

  test.each([
    ["kind: sqs, visibilityTimeout: 1s, maxReceives: 4", 8],
    ["kind: sqs, visibilityTimeout: 1s, maxReceives: 4, redrive: {at: 50s}", 16],
    ["kind: kafka, retry: {attempts: 3}, retryTopics: [1s, 2s]", 18],
  ])("a queue with %s: %d", (queue, times) => {
    const scenario = `
      clients: {app: {traffic: {kind: burst, count: 5}, calls: {jobs: {${THREE}}}}}
      queues: {jobs: {${queue}, calls: {db: {retry: {attempts: 2, owner: true}}}}}
      services: {db: {workers: 1, latency: 1ms}}
      ${DOWN}`;
    expect(explained(scenario).metrics["services.db.worstCaseAmplification"]).toBe(times);
    expect(simulated(scenario)["services.db.amplification"]).toBe(times);
  });

  test("on random graphs with shared dependencies, at the service that fails", () => {
    for (let seed = 1; seed <= 60 * ROUNDS; seed++) {
      const scenario = randomGraph(seed);
      const worst = explained(scenario).metrics["services.s5.worstCaseAmplification"];
      expect(simulated(scenario)["services.s5.amplification"], `seed ${seed}`).toBeCloseTo(worst, 8);
    }
  });
});

/** Every way leads to s5, which is down. Calls go side by side, so that no failure saves a later one from being made. */
function randomGraph(seed) {
  const random = randomStream(seed, ["graph"]);
  const int = (low, high) => low + Math.floor(random() * (high - low + 1));
  const layer = () => (random() < 0.2 ? { hedge: { after: "1h" } } : { retry: { attempts: int(1, 2) } });
  const callsFrom = (first) => ({
    parallel: true,
    calls: Object.fromEntries(
      Array.from({ length: first > 5 ? 0 : int(1, 2) }, (_, index) => [
        `c${index}`,
        {
          to: `s${int(first, 5)}`,
          route: random() < 0.2 ? "all" : "random",
          ...layer(),
          via: random() < 0.2 ? { mesh: layer() } : {},
        },
      ]),
    ),
  });
  const service = (index) => [
    `s${index}`,
    { instances: 2, workers: "unlimited", latency: "1ms", ...callsFrom(index + 1) },
  ];
  return {
    clients: { app: { traffic: { kind: "burst", count: 1 }, ...callsFrom(0) } },
    services: Object.fromEntries([0, 1, 2, 3, 4, 5].map(service)),
    faults: { kind: "outage", target: "s5", for: "none" },
  };
}

/** One source that makes every call and meets many errors, so that each operation can be held to the bound. */
function strained(seed) {
  const scenario = randomScenario(seed);
  const callers = [scenario.clients.a, ...Object.values(scenario.services), ...Object.values(scenario.queues)];
  for (const call of callers.flatMap(({ calls }) => Object.values(calls))) {
    call.probability = 1;
    for (const layer of [call, ...Object.values(call.via ?? {})]) {
      if (seed % 2 === 0) Object.assign(layer, { budget: "none", breaker: "none", throttle: "none", bulkhead: "none" });
      if (seed % 3 === 0) Object.assign(layer, { timeout: "none", deadline: "none" });
      if (seed % 5 === 0 && layer !== call) layer.outlivesCaller = true;
    }
  }
  for (const queue of Object.values(scenario.queues)) queue.traffic = [];
  return { ...scenario, duration: "30s", clients: { a: scenario.clients.a }, actions: [] };
}

function mostAttemptsForOneUser({ scenario, strategies }) {
  const most = {};
  function observe(world) {
    const { rows, ofCall, opened } = world.part(Operations);
    const counts = [];
    opened.push((operation) => {
      counts[operation] = {};
    });
    for (const site of world.sites.filter(({ link }) => link.target.path?.[0] === "services")) {
      const { name } = site.link.target;
      site.sent.push((call) => {
        const own = counts[rows.intent[ofCall.operation[call]]];
        own[name] = (own[name] ?? 0) + 1;
        most[name] = Math.max(most[name] ?? 0, own[name]);
      });
    }
  }
  runOnce(scenario, { seed: 1, strategies, observe });
  return most;
}

test("no operation passes the worst case, in scenarios that mix every feature", () => {
  let [compared, reached] = [0, 0];
  for (let seed = 1; seed <= 150 * ROUNDS; seed++) {
    const loaded = loadIfSound(strained(seed));
    if (!loaded) continue;
    const { metrics } = explain(loaded);
    for (const [service, attempts] of Object.entries(mostAttemptsForOneUser(loaded))) {
      const bound = metrics[`services.${service}.worstCaseAttempts`];
      expect(attempts, `seed ${seed}, ${service}`).toBeLessThanOrEqual(bound);
      compared++;
      if (attempts === bound && bound > 1) reached++;
    }
  }
  // A bound that nothing ever reaches would pass too.
  expect(reached / compared).toBeGreaterThan(0.25);
}, 600_000);

test.each([
  [8, 1],
  [20, 1.1],
])("%d different deadlines over one service give a figure within %dx of the run's", (count, slack) => {
  const call = (index) => [`c${index}`, { to: "api", timeout: `${index + 1}00ms`, propagateDeadline: true }];
  const scenario = chain({ inner: EVERY_100MS, client: "parallel: true", top: DOWN });
  scenario.clients.app.calls = Object.fromEntries(Array.from({ length: count }, (_, index) => call(index)));
  const said = explained(scenario).metrics["services.db.worstCaseAmplification"];
  const seen = simulated(scenario)["services.db.amplification"];
  expect(said).toBeGreaterThanOrEqual(seen);
  expect(said).toBeLessThanOrEqual(seen * slack);
});

test("what has no bound is null, and is named", () => {
  const { metrics, unbounded } = explained(chain({ outer: THREE, inner: EVERY_100MS }));
  expect(metrics["services.db.worstCaseAmplification"]).toBeNull();
  expect(metrics["services.api.worstCaseAmplification"]).toBe(3);
  expect(unbounded).toContain("services.db.worstCaseAmplification");
});

test("a service that nothing calls has no worst case, and is not unbounded", () => {
  const { metrics, unbounded } = explained(chain({ inner: "probability: 0%" }));
  expect(metrics["services.db.worstCaseAmplification"]).toBeNull();
  expect(unbounded).not.toContain("services.db.worstCaseAmplification");
});
