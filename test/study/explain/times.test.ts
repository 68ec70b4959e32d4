import { describe, expect, test } from "vitest";
import { randomStream } from "../../../src/kernel/random.js";
import { defineBackoff } from "../../../src/policy/strategy.js";
import { explain } from "../../../src/study/explain/explain.js";
import { CALL, hop } from "../../model/support.js";
import { chain, explained, load, simulated } from "./support.js";

const ROUNDS = Number(process.env.ROUNDS ?? 1);
const callOf = (scenario) => explained(scenario).callers[0].calls[0];

/** When each operation ended, and the last attempt set out. */
function observed(scenario) {
  const seen = { ends: [], lastSent: 0 };
  const observe = (world) => {
    world.operationEnded.push(() => seen.ends.push(world.queue.nowUs / 1e6));
    const innermost = world.sites.find(({ link }) => link.target.name === "db");
    innermost.sent.push(() => Object.assign(seen, { lastSent: world.queue.nowUs / 1e6 }));
  };
  return Object.assign(seen, { attempts: simulated(scenario, { observe }).attempts });
}

/** Times are odd numbers of microseconds, so that no two limits fall on one instant. */
function randomCall(seed) {
  const random = randomStream(seed, ["call"]);
  const us = (low, high) => `${1000 * low + Math.floor(random() * 1000 * (high - low))}us`;
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const on = () => pick(["5xx", "timeout"], ["5xx", "timeout"], [503], ["timeout"]);
  const retry = () => ({
    attempts: pick(1, 2, 3, 6),
    on: on(),
    owner: random() < 0.2,
    backoff: pick("none", { kind: pick("fixed", "linear", "exponential"), base: us(1, 80) }),
  });
  const layer = (scale) => ({
    ...(random() < 0.2 ? { hedge: { after: us(1, 20), attempts: pick(2, 4), on: on() } } : { retry: retry() }),
    timeout: pick("none", us(20, 100 * scale), us(20, 100 * scale)),
    deadline: pick("none", us(20, 400 * scale)),
  });
  const via = pick({}, { mesh: { ...layer(1), proxy: random() < 0.5 } });
  return { ...layer(3), via, network: us(1, 9), propagateDeadline: random() < 0.3 };
}

describe.each(["outage", "blackhole"])("in a lasting %s", (kind) => {
  test("a call without jitter gives up when it is said to, after the attempts that it is said to make", () => {
    for (let seed = 1; seed <= 250 * ROUNDS; seed++) {
      const scenario = hop({ top: `faults: {kind: ${kind}, target: db, for: none}` });
      scenario.clients.app.calls.db = randomCall(seed);
      const call = callOf(scenario);
      const { attempts, givesUpAfter, ridesOut } = call[kind];
      const { ends, lastSent, attempts: sent } = observed(scenario);
      const said = [givesUpAfter.typical, ridesOut.typical, attempts];
      expect(said, `seed ${seed}`).toEqual([ends[0] ?? Infinity, lastSent, sent]);
      expect(givesUpAfter.typical).toBeLessThanOrEqual(call.timeToGiveUp);
    }
  }, 600_000);
});

test.each(["full", "equal", "decorrelated", "proportional", "polly"])("%s jitter stays within its range", (jitter) => {
  const scenario = hop({
    traffic: "kind: burst, count: 2000",
    call: `retry: {attempts: 4, backoff: {kind: exponential, base: 100ms, cap: 10s}, jitter: ${jitter}}`,
    top: "faults: {kind: outage, target: db, for: none}",
  });
  const { typical, range } = callOf(scenario).outage.givesUpAfter;
  const { ends } = observed(scenario);
  expect(Math.min(...ends)).toBeGreaterThanOrEqual(range[0]);
  expect(Math.max(...ends)).toBeLessThanOrEqual(range[1]);
  expect(ends.reduce((total, end) => total + end) / ends.length / typical).toBeCloseTo(1, 1);
});

test("a call survives an outage as long as the one that it rides out, and no longer", () => {
  const call = "retry: {attempts: 5, backoff: {kind: exponential, base: 100ms}}";
  expect(explained(hop({ call })).metrics[`${CALL}.outageRiddenOut`]).toBe(1.5);
  const succeeded = (length) =>
    simulated(hop({ call, top: `faults: {kind: outage, target: db, for: ${length}}` })).succeeded;
  expect([succeeded("1500ms"), succeeded("1501ms")]).toEqual([1, 0]);
});

test("an operation gives up after its stages in turn, and parallel calls count once", () => {
  const scenario = `
    clients:
      app:
        traffic: {kind: burst, count: 1}
        parallel: [a, b]
        calls:
          a: {to: db, optional: true, timeout: 1s, retry: {attempts: 2}}
          b: {to: db, optional: true, timeout: 3s}
          c: {to: db, timeout: 2s, deadline: 5s, retry: {attempts: 9}}
    services: {db: {workers: 1, latency: 1ms}}
    faults: {kind: blackhole, target: db}`;
  expect(explained(scenario).metrics["clients.app.timeToGiveUp"]).toBe(8);
  expect(observed(scenario).ends).toEqual([8]);
});

test("a plug-in's backoff is asked for its waits", () => {
  const squares = defineBackoff({ kind: "squares", create: () => (retry) => retry.number ** 2 * 1e6 });
  const loaded = load(hop({ call: "retry: {attempts: 4, backoff: squares}" }), { plugins: [{ backoffs: [squares] }] });
  expect(explain(loaded).metrics[`${CALL}.outageRiddenOut`]).toBe(1 + 4 + 9);
});

describe("the attempts that fit an SLA", () => {
  const POLICY =
    "timeout: 300ms, retry: {attempts: 5, backoff: {kind: exponential, base: 50ms, cap: 500ms}, jitter: full}";
  const FIT = `${CALL}.attemptsWithinSla`;

  test("800 ms allows 2 attempts of 300 ms, from wherever it comes", () => {
    expect(explained(hop({ call: POLICY, top: "slo: {latency: 800ms}" })).metrics[FIT]).toBe(2);
    expect(explained(hop({ call: POLICY }), { sla: "800ms" }).metrics[FIT]).toBe(2);
    expect(explained(hop({ call: `deadline: 800ms, ${POLICY}` })).metrics[FIT]).toBe(2);
    const { metrics } = explained(chain({ outer: "timeout: 800ms", inner: POLICY }));
    expect(metrics["services.api.calls.db.attemptsWithinSla"]).toBe(2);
  });

  test("a third needs 300 + 50 + 300 + 100 + 300 ms", () => {
    const fit = (sla) => explained(hop({ call: POLICY }), { sla }).metrics[FIT];
    expect(["299ms", "300ms", "1049ms", "1050ms"].map(fit)).toEqual([0, 1, 2, 3]);
  });

  test("a service's own work comes off its caller's timeout", () => {
    const { metrics } = explained(chain({ outer: "timeout: 800ms", api: "latency: 200ms", inner: POLICY }));
    expect(metrics["services.api.calls.db.attemptsWithinSla"]).toBe(1);
  });
});
