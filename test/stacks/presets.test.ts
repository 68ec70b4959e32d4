import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { runOnce } from "../../src/model/simulation.js";
import { waitsAtLuck } from "../../src/policy/retry.js";
import { parseScenario } from "../../src/scenario/load.js";
import { PRESETS } from "../../src/stacks/presets/index.js";

function load(call, { status = 503, instances = 3, traffic = "kind: burst, count: 1", set = [] } = {}) {
  const text = `version: 1
duration: 30m
clients: { app: { traffic: { ${traffic} }, calls: { db: { ${call} } } } }
services: { db: { instances: ${instances}, workers: 10, latency: 1ms } }
faults: { kind: outage, target: db, at: 0s, for: none, status: ${status} }`;
  return parseScenario(text, { set });
}
const callOf = (...args) => load(...args).scenario.clients.app.calls.db;
const attemptsOf = (...args) => runOnce(load(...args).scenario, { seed: 1 }).metrics.attempts;

// Attempts against a 503, a 429 and a failed connection, from each system's source or documentation.
const ATTEMPTS = {
  "aws-sdk-standard": [3, 3, 3],
  "aws-sdk-standard-2025": [3, 3, 3],
  "aws-sdk-adaptive": [3, 3, 3],
  envoy: [2, 1, 2],
  istio: [1, 1, 3],
  // A cold budget holds 10 a second for 10 s.
  linkerd: [101, 1, 1],
  "linkerd-annotations": [2, 1, 1],
  grpc: [4, 1, 4],
  resilience4j: [3, 3, 3],
  "dotnet-standard": [4, 4, 4],
  urllib3: [1, 1, 4],
  stripe: [3, 1, 3],
  "axios-retry": [4, 4, 4],
  got: [3, 3, 3],
  ky: [3, 3, 3],
  undici: [6, 6, 6],
  "p-retry": [11, 11, 11],
  nginx: [1, 1, 3],
  haproxy: [1, 1, 4],
};

test.each(PRESETS)("$name retries what the real one does, and is in the docs", ({ name, version, evidence }) => {
  expect([503, 429, "connection"].map((status) => attemptsOf(`preset: ${name}`, { status }))).toEqual(ATTEMPTS[name]);
  const docs = readFileSync(new URL("../../docs/presets.md", import.meta.url), "utf8");
  expect(docs).toContain(`| \`${name}\` | ${version} | ${evidence} |`);
});

test.each([
  ["envoy", [0, 0, 0, 0, 0, 0], [25, 50, 100, 200, 250, 250]],
  ["linkerd-annotations", [25, 50, 100, 200, 250], [50, 100, 200, 250, 250]],
  ["stripe", [500, 500, 500, 1000, 2000, 2500], [500, 500, 1000, 2000, 4000, 5000]],
  ["grpc", [80, 160, 320, 640, 800], [120, 240, 480, 960, 1200]],
  ["got", [1000, 2000], [1100, 2100]],
  ["aws-sdk-standard-2025", [0, 0], [100, 200]],
])("%s waits between %j and %j ms", (name, shortest, longest) => {
  const { scenario, strategies } = load(`preset: ${name}`);
  const waitsMs = (luck) =>
    waitsAtLuck(scenario.clients.app.calls.db.retry, strategies, shortest.length, luck).map((us) => us / 1000);
  expect([waitsMs(0), waitsMs(1)]).toEqual([shortest, longest]);
});

test("the AWS quota pays for 35 retries, or for 50 before November 2026", () => {
  const traffic = "kind: even, rate: 1/s, until: 100s";
  expect(attemptsOf("preset: aws-sdk-standard", { traffic })).toBe(100 + 35);
  expect(attemptsOf("preset: aws-sdk-standard-2025", { traffic })).toBe(100 + 50);
});

test("Envoy lets three of a herd retry at once", () => {
  expect(attemptsOf("preset: envoy", { traffic: "kind: burst, count: 50" })).toBe(50 + 3);
});

test("Resilience4j's breaker counts attempts, not calls", () => {
  expect(attemptsOf("preset: resilience4j", { traffic: "kind: even, rate: 1/s, until: 60s" })).toBe(100);
});

test("nginx tries each server once, and then leaves them alone", () => {
  const call = "preset: nginx, retry: {on: [503]}";
  const traffic = "kind: even, rate: 1/s, until: 5s";
  expect([1, 2, 7].map((instances) => attemptsOf(call, { instances }))).toEqual([1, 2, 7]);
  expect(attemptsOf(call, { traffic })).toBe(3);
  expect(attemptsOf(`${call}, breaker: none`, { traffic })).toBe(15);
  expect(attemptsOf(call, { traffic, instances: 1 })).toBe(5);
});

test("a library behind a sidecar multiplies its attempts", () => {
  expect(attemptsOf("preset: ky, via: {mesh: {preset: envoy}}")).toBe(3 * 2);
});

describe("keys beside a preset", () => {
  test("merge into it, also from --set", () => {
    const expected = { ...callOf("preset: got").retry, attempts: 5 };
    expect(callOf("preset: got, retry: {attempts: 5}").retry).toEqual(expected);
    expect(callOf("preset: got", { set: ["clients.app.calls.db.retry.attempts=5"] }).retry).toEqual(expected);
    expect(callOf("preset: envoy, retry: {backoff: {base: 5ms}}").retry.backoff).toMatchObject({
      base: 5000,
      cap: 250_000,
    });
    expect(callOf("preset: got, retry: {retryAfter: {cap: 1s}}").retry.retryAfter).toEqual({ kind: "obey", cap: 1e6 });
  });

  test("replace it where the kind differs, and lists replace lists", () => {
    expect(callOf("preset: envoy, retry: {backoff: {kind: fixed, base: 1s}}").retry.backoff.cap).toBe(Infinity);
    expect(callOf("preset: aws-sdk-standard, budget: grpc").budget.kind).toBe("grpc");
    expect(callOf("preset: ky, retry: {on: [409]}").retry.on).toEqual(["409"]);
    expect(callOf("preset: resilience4j, breaker: {window: 5s}").breaker.calls).toBeUndefined();
  });

  test("switch things off with none", () => {
    const call = callOf("preset: envoy, budget: none, deadline: none, retry: {backoff: none}");
    expect(call).toMatchObject({ budget: null, deadline: Infinity, retry: { attempts: 2, jitter: { kind: "none" } } });
    expect(attemptsOf("preset: got, retry: none")).toBe(1);
    expect(attemptsOf("preset: none")).toBe(1);
  });

  test("get errors that name the cause", () => {
    expect(() => load("preset: envy")).toThrow(/:3:\d+: .*Did you mean "envoy"/);
    expect(() => load("preset: envoy, retry: {backoff: {base: 1s}}")).toThrow(/cap is below base.*preset envoy/);
  });
});
