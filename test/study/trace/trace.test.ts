import { describe, expect, test } from "vitest";
import { runOnce } from "../../../src/model/simulation.js";
import { terminalOf } from "../../../src/report/terminal/text.js";
import { chromeTrace } from "../../../src/report/trace/chrome.js";
import { renderTrace } from "../../../src/report/trace/render.js";
import { MOST_STEPS } from "../../../src/study/trace/notebook.js";
import { pickSubjects } from "../../../src/study/trace/picker.js";
import { recordStories } from "../../../src/study/trace/recorder.js";
import { trace } from "../../../src/study/trace/trace.js";
import { hop } from "../../model/support.js";
import { randomScenario } from "../../support/random-scenario.js";
import { chain, load, loadIfSound } from "../explain/support.js";

const ROUNDS = Number(process.env.ROUNDS ?? 1);
const DOWN = "faults: {kind: outage, target: db, for: none}";
const ONE = "kind: burst, count: 1";

const everyStep = (step) => [step, ...step.steps.flatMap(everyStep)];
const told = (scenario) => renderTrace(trace(load(scenario)), terminalOf(200));
const storyOf = ({ stories }, role, kind = "operation") =>
  stories.find(({ pickedAs, root }) => pickedAs.includes(role) && root.kind === kind);

function* randomScenarios(count) {
  for (let seed = 1; seed <= count * ROUNDS; seed++) {
    const loaded = loadIfSound({ ...randomScenario(seed), duration: seed % 3 === 0 ? "3s" : "80s" });
    if (loaded) yield { seed, loaded };
  }
}

function expectNested(events, where) {
  const openByTrack = new Map();
  for (const { ts, dur, tid, name } of events.filter(({ ph }) => ph === "X").sort((a, b) => a.ts - b.ts)) {
    const open = (openByTrack.get(tid) ?? []).filter((end) => end > ts);
    if (ts + dur > (open.at(-1) ?? Infinity)) expect.fail(`${where}: "${name}" at ${ts} straddles another slice`);
    openByTrack.set(tid, [...open, ts + dur]);
  }
}

describe("in scenarios that mix every feature", () => {
  test("neither pass changes a result", () => {
    for (const { seed, loaded } of randomScenarios(25)) {
      const run = (observe) => runOnce(loaded.scenario, { seed, timeline: true, observe });
      let picks = () => new Map();
      const plain = run(undefined);
      expect(run((world) => (picks = pickSubjects(world)))).toEqual(plain);
      expect(run((world) => recordStories(world, picks()))).toEqual(plain);
    }
  }, 600_000);

  test("the stories agree with the metrics, are whole, and export as slices that nest", () => {
    for (const { seed, loaded } of randomScenarios(70)) {
      const traced = trace(loaded, { seed });
      const { metrics } = runOnce(loaded.scenario, { seed });
      const where = `seed ${seed}`;
      const slowest = storyOf(traced, "slowest")?.root;
      if (metrics.succeeded > 0) expect(slowest.until - slowest.from, where).toBeCloseTo(metrics["latency.max"], 9);
      expect(Boolean(storyOf(traced, "failed")), where).toBe(metrics.failed > 0);
      const steps = traced.stories.flatMap(({ root }) => everyStep(root));
      for (const { root, attempts } of traced.stories) {
        const reachesNetwork = ({ kind, steps }) => kind === "attempt" && steps[0]?.kind !== "call";
        const counted = root.kind === "message" ? ({ kind }) => kind === "delivery" : reachesNetwork;
        expect(everyStep(root).filter(counted), where).toHaveLength(attempts);
        if (root.until !== null && traced.until === 80) {
          expect(
            everyStep(root).filter(({ until }) => until === null),
            where,
          ).toEqual([]);
        }
      }
      const { traceEvents } = JSON.parse(chromeTrace(traced));
      expect(
        traceEvents.filter(({ ph }) => ph === "X" || ph === "i"),
        where,
      ).toHaveLength(steps.length);
      expectNested(traceEvents, where);
      expect(renderTrace(traced, terminalOf()), where).not.toMatch(/undefined|null|NaN/);
    }
  }, 600_000);
});

test("a story goes through every layer", () => {
  const scenario = chain({
    traffic: ONE,
    outer: "network: 1ms, timeout: 100ms, retry: {attempts: 2, backoff: {kind: fixed, base: 50ms}}",
    api: "workers: 1, latency: 10ms",
    inner: "network: 0ms, via: {mesh: {timeout: 80ms, retry: {attempts: 3}, budget: {kind: tokens, size: 1}}}",
    top: "faults: {kind: blackhole, target: db, for: 150ms}",
  });
  expect(told(scenario)).toBe(`trace · seed 1 · times in seconds from the start of each story

Operation: the slowest and the one with the most attempts
Started by app at 0 s: ok after 183 ms, with 5 attempts.
  +0.000  call api: ok after 183 ms
  +0.000    attempt 1: timeout after 100 ms (worked 10 ms, answered 504 71 ms after the caller had left)
  +0.011      call db: timeout after 160 ms
  +0.011        via mesh: timeout after 160 ms
  +0.011          attempt 1: timeout after 80 ms (swallowed by a blackhole)
  +0.091          attempt 2: timeout after 80 ms (swallowed by a blackhole)
  +0.171          attempt 3 is not sent: the retry budget is spent
  +0.100    waits 50 ms
  +0.150    attempt 2: ok after 33 ms (queued 20 ms, worked 10 ms)
  +0.181      call db: ok after 1 ms
  +0.181        via mesh: ok after 1 ms (worked 1 ms)
`);
});

// biome-ignore format: a table reads best a row to a line
test.each([
  ["attempt 2 is not sent: the breaker is open", { call: "retry: {attempts: 2}, breaker: {kind: consecutive, failures: 1}", top: DOWN }],
  ["attempt 1 is not sent: the bulkhead is full", { traffic: "kind: burst, count: 2", call: "bulkhead: {limit: 1}" }],
  ["attempt 2 is not sent: it could not start before the deadline", { call: "deadline: 1s, retry: {attempts: 2, backoff: {kind: fixed, base: 2s}}", top: DOWN }],
  ["attempt 2 is not sent: the operation's attemptBudget is spent", { client: "attemptBudget: 1", call: "retry: {attempts: 2}", top: DOWN }],
  ["timeout after 5 ms (worked 10 ms, answered ok 5 ms after the caller had left); the deadline passed", { call: "deadline: 5ms" }],
  ["timeout after 5 ms (worked 5 ms, then cancelled)", { call: "timeout: 5ms, cancel: true" }],
  ["its ok was still on the way", { call: "network: 2ms, timeout: 13ms" }],
  ["504 after 10 ms (worked 10 ms, its ok was lost)", { top: "faults: {kind: lost-replies, target: db, status: 504}" }],
  ["503 at once (its queue is full)", { traffic: "kind: burst, count: 2", service: "workers: 1, queue: {limit: 0}" }],
  ["(queued 10 ms, it waited longer than queue.maxWait)", { traffic: "kind: burst, count: 2", service: "workers: 1, queue: {maxWait: 5ms}" }],
  ["429 at once (over the rate limit)", { traffic: "kind: burst, count: 2", service: "rateLimit: {rate: 1/s}" }],
  ["connection failure after 2 ms (worked 2 ms, the instance crashed)", { traffic: "kind: even, rate: 500/s, until: 3ms", service: "crash: {above: 1, downFor: 1s}" }],
  ["400 after 10 ms (worked 10 ms); that is not retried", { call: "retry: {attempts: 2}", service: "errorRate: 100%, errors: 400" }],
  ["a layer below owns the retries", { call: "retry: {attempts: 2}, via: {mesh: {retry: {owner: true}}}", top: DOWN }],
  ["attempt 2, a hedge: cancelled after 6 ms", { call: "hedge: {after: 4ms}" }],
  ["its fallback answers", { call: "fallback: true", top: DOWN }],
  ["is held back", { traffic: "kind: even, rate: 50/s, until: 2s", call: "throttle: cubic", service: "rateLimit: {rate: 5/s}" }],
  ["the oldest that never ended", { top: "faults: {kind: blackhole, target: db}" }],
  ["as the user's submission 2", { client: "resubmit: {after: 1s}", top: "faults: {kind: outage, target: db, for: 1s}" }],
  ["… 91 more attempts: 91 × 503", { call: "retry: {attempts: 100}", top: DOWN }],
  ["No operation or message started", { traffic: "kind: burst, count: 0" }],
])("says: %s", (words, parts) => {
  expect(told(hop(parts))).toContain(words);
});

test("a fan-out of 100 shards fits a screen, with the shards that failed first", () => {
  const text = told(
    hop({
      call: "route: all, timeout: 100ms, retry: {attempts: 4}",
      service: "instances: 100, latency: {kind: uniform, min: 1ms, max: 50ms}",
      top: "faults: {kind: blackhole, target: db, instances: 15}",
    }),
  );
  expect(text.split("\n").length).toBeLessThan(15);
  expect(text).toMatch(/with 145 attempts.*db #(\d|1[0-4]): timeout.*14 other shards.*ok.*84 other shards/s);
});

test("a message is followed through its deliveries", () => {
  const traced = trace(
    load(`
      queues: {jobs: {kind: sqs, traffic: {${ONE}}, visibilityTimeout: 2s, maxReceives: 2, calls: {db: {}}}}
      services: {db: {workers: 1, latency: 1ms}}
      ${DOWN}`),
  );
  const { root, attempts } = storyOf(traced, "failed", "message");
  expect([root.outcome, root.until, attempts]).toEqual(["dead letter", 4, 2]);
  const deliveries = root.steps.filter(({ kind }) => kind === "delivery");
  expect(deliveries.map(({ from, outcome }) => [from, outcome])).toEqual([
    [0, "failed"],
    [2, "failed"],
  ]);
});

test("an endless story is cut off, and says so", () => {
  const traced = trace(load(hop({ call: "network: 1ms, retry: {attempts: unlimited}", top: DOWN })));
  const [{ root, attempts, truncated }] = traced.stories;
  expect([everyStep(root).length <= MOST_STEPS, attempts, truncated]).toEqual([true, 50_000, true]);
  expect(renderTrace(traced, terminalOf())).toContain("too long to record whole");
});
