import { describe, expect, test } from "vitest";
import { parseScenario } from "../../../src/scenario/load.js";
import { explain } from "../../../src/study/explain/explain.js";
import { RULES } from "../../../src/study/explain/findings/index.js";
import { CALL, hop } from "../../model/support.js";
import { chain, explained, simulated } from "./support.js";

const retry = (more = "") => `retry: {attempts: 3, backoff: {kind: exponential, base: 10ms}, jitter: full, ${more}}`;
const SOUND = retry();
const BUDGET = "budget: {kind: ratio, ratio: 10%, floor: 0/s}";
const STEADY = "kind: poisson, rate: 100/s";
const INNER = "services.api.calls.db";
const found = (scenario, options = {}) =>
  explained(scenario, options).findings.map(({ rule, path }) => `${rule} ${path.join(".")}`);

// biome-ignore format: a table reads best a row to a line
const FLAGGED = [
  [`inner-timeout ${INNER}.timeout`, { outer: "timeout: 1s", inner: "timeout: 2s" }],
  [`inner-timeout ${INNER}.via.mesh.timeout`, { inner: "timeout: 1s, via: {mesh: {timeout: 2s}}" }],
  [`past-sla ${INNER}.retry.attempts`, { outer: "timeout: 800ms", inner: `timeout: 300ms, ${SOUND}` }],
  [`past-sla ${INNER}.retry.attempts`, { top: "slo: {latency: 800ms}", inner: `timeout: 300ms, ${SOUND}` }],
  [`layered-retries ${INNER}.retry`, { outer: SOUND, inner: SOUND }],
  [`layered-retries ${INNER}.retry`, { outer: `timeout: 1s, ${SOUND}`, inner: retry("owner: true") }],
  [`layered-retries ${INNER}.hedge`, { outer: SOUND, inner: "hedge: {after: 10ms}" }],
  [`no-jitter ${INNER}.retry.backoff`, { inner: "retry: {attempts: 2, backoff: {kind: fixed, base: 1s}}" }],
  [`no-backoff ${INNER}.retry`, { inner: "retry: {attempts: 3}" }],
  [`retried-4xx ${INNER}.retry.on`, { inner: retry("on: [5xx, 4xx]") }],
  [`retried-4xx ${INNER}.retry.on`, { inner: retry("on: [404]") }],
  [`unsafe-write ${INNER}.retry`, { inner: SOUND, db: "sideEffect: true" }],
  ["unsafe-write clients.app.calls.api.retry", { outer: SOUND, inner: "idempotencyKey: per-call", db: "sideEffect: true" }],
  ["unsafe-write clients.app.resubmit", { client: "resubmit: {after: 1s}", inner: "idempotencyKey: per-submission", db: "sideEffect: true" }],
  [`lax-budget ${INNER}.budget.floor`, { api: "instances: 50", inner: `${SOUND}, budget: {kind: ratio}` }],
  [`lax-budget ${INNER}.budget.size`, { api: "instances: 50", inner: `${SOUND}, budget: {kind: tokens, size: 500}` }],
  [`lax-budget ${INNER}.budget.ratio`, { inner: `${SOUND}, budget: {kind: ratio, ratio: 200%}` }],
  [`lax-breaker ${INNER}.breaker.minimumCalls`, { api: "instances: 50", inner: "breaker: {kind: rate, window: 10s}" }],
  [`lax-breaker ${INNER}.breaker.failures`, { api: "instances: 5000", inner: "breaker: consecutive" }],
  ["sustained-overload services.db.workers", { inner: `timeout: 1s, ${SOUND}`, db: "workers: 2, latency: 10ms" }],
  ["sustained-overload services.db.workers", { inner: retry("on: 409"), db: "workers: 2, latency: 10ms, contention: optimistic" }],
  ["sustained-overload services.db.recovery", { inner: SOUND, db: "recovery: {duration: 1s, tolerance: 100/s, setback: 10ms}" }],
];

test.each(FLAGGED)("finds %s, and nothing else", (finding, parts) => {
  expect(found(chain({ traffic: STEADY, ...parts }))).toEqual([finding]);
});

test("every rule has a case", () => {
  expect(new Set(FLAGGED.map(([finding]) => finding.split(" ")[0]))).toEqual(new Set(RULES.map(({ name }) => name)));
});

// biome-ignore format: a table reads best a row to a line
test.each([
  ["timeouts that shrink inwards", { outer: "timeout: 2s", inner: `timeout: 500ms, ${SOUND}` }],
  ["a long timeout under a deadline that is passed down", { outer: "timeout: 1s, propagateDeadline: true", inner: `timeout: 2s, ${SOUND}` }],
  ["retries that a deadline ends in time", { outer: "timeout: 800ms", inner: `timeout: 300ms, deadline: 700ms, ${SOUND}` }],
  ["retries past an SLA that nobody stated", { inner: `timeout: 10s, ${SOUND}` }],
  ["layers with an owner", { outer: SOUND, inner: retry("owner: true") }],
  ["layers with budgets", { outer: `${SOUND}, ${BUDGET}`, inner: `${SOUND}, ${BUDGET}` }],
  ["layers with an attempt budget", { client: "attemptBudget: 3", outer: SOUND, inner: SOUND }],
  ["one immediate retry", { inner: "retry: {attempts: 2}" }],
  ["a backoff that is never used", { inner: "retry: {backoff: {kind: fixed, base: 1s}}" }],
  ["4xx that can pass", { inner: retry("on: [408, 409, 429]") }],
  ["a write with a key", { outer: SOUND, inner: "idempotencyKey: once", db: "sideEffect: true" }],
  ["a write that is retried only after a 429", { inner: retry("on: 429"), db: "sideEffect: true" }],
  ["a write that is never retried", { inner: retry("unsafeWrites: never"), db: "sideEffect: true" }],
  ["a budget that the fleet shares", { api: "instances: 50", inner: `${SOUND}, budget: {kind: ratio, scope: fleet}` }],
  ["a breaker with enough traffic", { api: "instances: 5", inner: "breaker: {kind: rate, window: 10s}" }],
  ["an overload with a short queue", { inner: `timeout: 1s, ${SOUND}`, db: "workers: 2, latency: 10ms, queue: {limit: 20}" }],
  ["an overload in which nobody times out", { inner: SOUND, db: "workers: 2, latency: 10ms" }],
])("raises no alarm for %s", (_, parts) => {
  expect(found(chain({ traffic: STEADY, ...parts }))).toEqual([]);
});

test("a queue's redeliveries multiply with its handler's retries, but not with its publisher's", () => {
  const scenario = (handler) => `
    clients: {app: {traffic: {${STEADY}}, calls: {jobs: {timeout: 1s, ${SOUND}}}}}
    queues: {jobs: {kind: sqs, maxReceives: 5, calls: {db: {timeout: 1s, ${handler}}}}}
    services: {db: {workers: 2, latency: 10ms}}`;
  expect(found(scenario(SOUND))).toEqual(["layered-retries queues.jobs.calls.db.retry"]);
  expect(found(scenario(""))).toEqual([]);
});

describe("a defence is called lax just when it does not act in a minute's outage", () => {
  test.each([
    ["budget", "{kind: ratio}", [5, 40]],
    ["budget", "{kind: tokens, size: 500}", [10, 60]],
    ["budget", "{kind: tokens, size: 20, refill: 10/s}", [10, 40]],
    ["budget", "{kind: grpc, maxTokens: 1000}", [10, 80]],
    ["budget", "{kind: guard, streak: 20}", [10, 2000]],
    ["breaker", "{kind: rate, window: 10s}", [20, 60]],
    ["breaker", "{kind: rate}", [100, 1000]],
    ["breaker", "{kind: consecutive, failures: 50}", [100, 1000]],
  ])("%s: %s", (key, defence, fleets) => {
    const verdicts = fleets.map((instances) => {
      const scenario = hop({
        duration: "160s",
        traffic: "kind: even, rate: 100/s",
        client: `instances: ${instances}`,
        call: `${SOUND}, ${key}: ${defence}`,
        top: "faults: {kind: outage, target: db, at: 100s, for: none}",
      });
      return { lax: found(scenario).length > 0, acted: simulated(scenario)[`${CALL}.refused.${key}`] > 0 };
    });
    expect(verdicts).toEqual([
      { lax: false, acted: true },
      { lax: true, acted: false },
    ]);
  });
});

test.each([
  "budget: {kind: ratio}",
  "budget: {kind: tokens, size: 5000, retryCost: 5}",
  "budget: {kind: grpc, maxTokens: 1000}",
  "breaker: {kind: rate, window: 10s}",
  "breaker: {kind: consecutive, failures: 500}",
])("the value that the fix proposes for %s ends the finding", (defence) => {
  const scenario = hop({ traffic: STEADY, client: "instances: 50", call: `${SOUND}, ${defence}` });
  const [{ path, fix }] = explained(scenario).findings;
  const [, key, value] = /^Set (\w+)(?::| to) ([\d.]*\d(?:\/s|%)?)/.exec(fix);
  scenario.clients.app.calls.db[path.at(-2)][key] = value;
  expect(found(scenario)).toEqual([]);
});

test("a finding has the line of its setting, or the override that made it", () => {
  const text = `version: 1
duration: 1s
clients:
  app:
    traffic: {kind: burst, count: 1}
    calls:
      db:
        retry:
          attempts: 2
          on: [4xx]
services:
  db: {workers: 1, latency: 1ms}
`;
  const [finding] = explain(parseScenario(text, { file: "a.yaml" })).findings;
  expect(finding).toMatchObject({ rule: "retried-4xx", file: "a.yaml", line: 10, fix: "Set on: [429]." });
  const set = [`${CALL}.retry.on=[400]`];
  expect(explain(parseScenario(text, { set })).findings[0].file).toBe(`--set ${set[0]}`);
});
