import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { runOnce } from "../../src/model/simulation.js";
import { bundledScenarios } from "../../src/scenario/bundled.js";
import { loadScenario, parseScenario } from "../../src/scenario/load.js";
import { BASE, folderWith, refusals } from "./support.js";

const load = (text, options = {}) => parseScenario(text, { file: "s.yaml", ...options });

test("YAML, JSON and a file saved on Windows give the same scenario", () => {
  const { scenario } = load(BASE);
  expect(scenario.services.db.latency).toEqual({ kind: "fixed", value: 2000 });
  expect(load(JSON.stringify({ $schema: "schema.json", ...parse(BASE) }, null, "\t")).scenario).toEqual(scenario);
  expect(load(`\uFEFF---\n${BASE}---\n`.replaceAll("\n", "\r\n")).scenario).toEqual(scenario);
  expect(structuredClone(scenario)).toEqual(scenario);
});

test("a scenario takes its file's name unless it has its own", () => {
  const folder = folderWith({ "mine.yml": BASE });
  expect(loadScenario(join(folder, "mine.yml")).name).toBe("mine");
  expect(load(`${BASE}name: other`).name).toBe("other");
});

test("a bundled scenario loads by name, and a near name is suggested", () => {
  expect(bundledScenarios().map(({ name }) => name)).toContain("payment-outage");
  expect(loadScenario("payment-outage").name).toBe("payment-outage");
  expect(refusals(() => loadScenario("payment-outgae"))[0]).toContain('Did you mean "payment-outage"?');
});

test("all of a file's errors come at once, in the order of its lines", () => {
  const text = `version: 1
duration: 10
clients:
  app:
    traffic: { kind: even, rate: -5/s }
    calls:
      api: { retries: 3 }
      dbb: {}
services:
  api: { latency: 1ms, workers: .inf }
  db: { latency: 1ms, latency: 2ms, workers: 1 }
expect:
  - amplifcation < 2
  - services.apii.attempts < 2
  - effectiveDowntime < 60
variants:
  slow:
    services.db.latncy: 1s
    services.cache.latency: 1s
`;
  expect(refusals(() => load(text))).toEqual(
    [
      /^s.yaml:2:1: duration: 10 needs a unit/,
      /^s.yaml:5:28: .* is negative/,
      /^s.yaml:7:14: .*attempts: 4/,
      /^s.yaml:8:7: .*Did you mean "db"/,
      /^s.yaml:10:24: .*not a finite number/,
      /^s.yaml:11:23: duplicate key/,
      /^s.yaml:13:5: .*Did you mean "amplification"/,
      /^s.yaml:14:5: .*Did you mean "services.api.attempts"/,
      /^s.yaml:15:5: 60 needs a unit/,
      /^s.yaml:18:5: .*Did you mean "latency"\? \(in variant slow\)/,
      /^s.yaml:19:5: unknown service "cache"/,
    ].map((line) => expect.stringMatching(line)),
  );
});

test("a mistake in an anchor is reported once, where it was typed", () => {
  const text = BASE.replace("{ timeout: 1s }", "&call { timeout: 1 }").replace("db: {}", "db: *call ");
  expect(refusals(() => load(text))).toEqual([expect.stringMatching(/^s.yaml:7:20: .*needs a unit/)]);
});

test.each([
  ["", /empty/],
  ["# only a comment\n", /empty/],
  ["- a\n- b", /a scenario is a mapping/],
  [`${BASE}---\n${BASE}`, /^s.yaml:16:1: a second document/],
  [`${BASE}    calls: { api: {} }`, /^s.yaml:15:14: .*cycle, api -> db -> api/],
  [`${BASE}faults: [{ kind: flush, target: db }]`, /^s.yaml:15:10: .*no cache/],
  [`${BASE}variants: [a]`, /^s.yaml:15:1: .*expected a mapping/],
  [`${BASE}variants: { a: 5 }`, /^s.yaml:15:13: .*paths to values/],
  [`${BASE}expect: [{ amplification: 2 }]`, /^s.yaml:15:10: .*expected an expectation/],
  [`${BASE}expect: p99 < 1s`, /^s.yaml:15:1: .*Did you mean "latency.p99"/],
  [`${BASE}expect: services.db.cacheHitRate > 0`, /a setting that this scenario does not have/],
  [`${BASE}expect: clients.app.calls.api.breaker.opens == 1`, /a setting that this scenario does not have/],
  [`${BASE}expect: logs.lines > 0`, /a setting that this scenario does not have/],
  [`${BASE}expect: downtime < 1s`, /Did you mean "effectiveDowntime"/],
  [`${BASE}constructor: 1`, /unknown key "constructor"/],
])("refusal %#", (text, message) => expect(refusals(() => load(text))).toEqual([expect.stringMatching(message)]));

describe("variants", () => {
  const text = `${BASE}expect: [failed == 0]
variants:
  good: { services.db.latency: 5ms, expect: [failed < 9] }
  worse: { services.db.workers: none }
  worst: { expect: [services.db.cacheHitRate > 0] }
`;

  test("a variant may replace the expectations, which keep their lines", () => {
    expect(load(text).expectations).toMatchObject([{ text: "failed == 0", location: { line: 15 } }]);
    expect(load(text).with({ variant: "good" }).expectations).toMatchObject([{ limit: 9, location: { line: 17 } }]);
  });

  test("a broken variant stops only what uses it, and everyVariant reports them all", () => {
    expect(refusals(() => load(text).everyVariant())).toEqual([
      expect.stringMatching(/^s.yaml:18:.*in variant worse/),
      expect.stringMatching(/^s.yaml:19:.*in variant worst/),
    ]);
  });

  test("with keeps the variant unless told otherwise", () => {
    const good = load(text, { variant: "good" });
    expect(good.with({ set: ["seed=2"] }).scenario.services.db.latency.value).toBe(5000);
    expect(good.with({ variant: null }).scenario.services.db.latency.value).toBe(2000);
    expect(refusals(() => good.with({ variant: "god" }))[0]).toContain('Did you mean "good"?');
  });
});

test("a preset is expanded after overrides, and keeps its name", () => {
  const call = "clients.app.calls.api";
  const loaded = load(BASE, { set: [`${call}.preset=envoy`, `${call}.retry.attempts=7`] });
  expect(loaded.scenario.clients.app.calls.api.retry).toMatchObject({ attempts: 7, backoff: { kind: "exponential" } });
  expect(loaded.policySources).toMatchObject([{ path: call.split("."), label: "preset envoy" }]);
});

test("a run's warning is put at its line", () => {
  const loaded = load(`${BASE}faults:\n  - { kind: outage, target: db, at: 1h, for: 1s }`);
  expect(runOnce(loaded.scenario, { seed: 1 }).warnings.map(loaded.located)).toMatchObject([
    { file: "s.yaml", line: 16 },
  ]);
});

test.each([
  ["services.db.replicas=3", 'Did you mean "instances"?'],
  ["clients.app.calls.api.retry.maxAttempts=3", 'Did you mean "attempts"?'],
  ["clients.app.calls.api.circuitBreaker=rate", 'Did you mean "breaker"?'],
  ["faults.0={kind: outage, target: db, duration: 5s}", 'Did you mean "for"?'],
  ["services.db.latency={mean: 5ms, sd: 1ms}", "Add kind: normal."],
  ["services.db.latency={p50: 5ms, p99: 1s}", "Choose from: lognormal, percentiles."],
  ["services.db.latency={kind: lognormal, p50: 5ms, p95: 1s}", "use kind: percentiles"],
])("%s is told what to write", (setting, advice) => {
  expect(refusals(() => parseScenario(BASE, { set: [setting] })).join()).toContain(advice);
});

test("many variants of a large scenario are refused before any is built", () => {
  const many = (count, each) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`n${i}`, each]));
  const text = JSON.stringify({ services: many(101, {}), variants: many(1000, {}) });
  expect(refusals(() => parseScenario(text))).toEqual([expect.stringContaining("1000 variants × 101")]);
});

test("under --set, an expectation's metric must be there with the setting or without it", () => {
  const text = `${BASE}expect: [services.db.duplicates < 1]`;
  expect(refusals(() => parseScenario(text, { set: ["seed=2"] }))[0]).toContain("unknown metric");
  const writes = "services.db.sideEffect={}";
  expect(parseScenario(text, { set: [writes] }).expectations).toHaveLength(1);
  const written = text.replace("errorRate: 0%", "sideEffect: {}");
  expect(parseScenario(written, { set: ["services.db.sideEffect=none"] }).expectations).toHaveLength(1);
});

test("a configuration file in place of a scenario is sent to import", () => {
  const text = "kind: VirtualService\n---\nkind: DestinationRule";
  expect(refusals(() => parseScenario(text))).toEqual([expect.stringContaining("retrystorm import")]);
});
