import { expect, test } from "vitest";
import { parseScenario } from "../../src/scenario/load.js";
import { valueAt } from "../../src/scenario/paths.js";
import { BASE, refusals } from "./support.js";

const base = parseScenario(BASE, { file: "s.yaml" });
const set = (...settings) => base.with({ set: settings });

test.each([
  ["services.*.workers", ["services.api.workers", "services.db.workers"]],
  ["*.*.calls.*.timeout", ["clients.app.calls.api.timeout", "services.api.calls.db.timeout"]],
  ["*.*.calls.db.retry.attempts", ["services.api.calls.db.retry.attempts"]],
  ["clients.app.traffic.*.rate", ["clients.app.traffic.0.rate"]],
  ["clients.app.traffic[0].rate", ["clients.app.traffic.0.rate"]],
  ["faults.0", ["faults.0"]],
])("%s matches", (path, places) => expect(base.matchPaths(path).map((each) => each.join("."))).toEqual(places));

test("missing parents are added, and the scenario it came from is unchanged", () => {
  const before = structuredClone(base.written);
  const changed = set("*.*.calls.*.retry.attempts=3");
  expect(changed.scenario.services.api.calls.db.retry.attempts).toBe(3);
  expect(valueAt(changed.written, ["clients", "app", "calls", "api"])).toEqual({
    timeout: "1s",
    retry: { attempts: 3 },
  });
  expect(base.written).toEqual(before);
});

test("a value replaces what stands there, and later settings win", () => {
  const { scenario } = set("clients.app.calls.api={}", "services.db.workers=2", "services.*.workers=3");
  expect(scenario.clients.app.calls.api.timeout).toBe(Infinity);
  expect(scenario.services.db.workers).toBe(3);
});

test("an override changes only the place that it names", () => {
  const text = BASE.replace("{ timeout: 1s }", "&call { timeout: 1s }").replace("db: {}", "db: *call ");
  const anchored = parseScenario(text, { set: ["services.api.calls.db.timeout=2s"] });
  expect(anchored.scenario.clients.app.calls.api.timeout).toBe(1e6);
  const shared = set("services.*.queue={limit: 1}", "services.db.queue.limit=2");
  expect(shared.scenario.services.api.queue.limit).toBe(1);
});

test("variants apply first, whatever the order of asking", () => {
  const text = `${BASE}variants: { wide: { services.*.workers: 50 } }`;
  const { services } = parseScenario(text, { set: ["services.db.workers=2"] }).with({ variant: "wide" }).scenario;
  expect([services.api.workers, services.db.workers]).toEqual([50, 2]);
});

test("a path reaches into short forms: a lone item, a bare kind and none", () => {
  const call = "clients.app.calls.api";
  const { app } = set(
    "clients.app.traffic={kind: even, rate: 1/s}",
    "clients.app.traffic.*.rate=7/s",
    `${call}={budget: none, retry: {backoff: {kind: fixed, base: 1s}, jitter: full}}`,
    `${call}.retry.jitter.kind=equal`,
    `${call}.budget.kind=concurrency`,
  ).scenario.clients;
  expect(app).toMatchObject({
    traffic: [{ rate: 7 }],
    calls: { api: { budget: { kind: "concurrency" }, retry: { jitter: { kind: "equal" } } } },
  });
});

test("overrides given as a map read back from their text", () => {
  const loaded = base.with({ set: { "services.db.queue": { limit: 5 }, name: "a: b\n#c", description: "true" } });
  expect(set(...loaded.overrides).written).toEqual(loaded.written);
});

test("switching off what an expectation measures does not stop a run", () => {
  const text = `${BASE}    cache: { hitRate: 50% }\n    calls: { disk: {} }\n  disk: { workers: 1, latency: 1ms }\nexpect: services.db.cacheHitRate > 0`;
  expect(parseScenario(text, { set: ["services.db.cache=none"] }).expectations).toHaveLength(1);
});

test.each([
  ["services.bd.workers=1", /unknown service "bd". Did you mean "db"/],
  ["services.extra={latency: 1ms}", /unknown service "extra"/],
  ["clients.ap.instances=1", /unknown client "ap"/],
  ["*.*.calls.dbb.timeout=1s", /unknown call "dbb". Did you mean "db"/],
  ["clients.app.calls.api.via.mesh.timeout=1s", /unknown layer "mesh"/],
  ["services.db.calls.*.timeout=1s", /matches nothing/],
  ["clients.app.traffic.1.rate=1/s", /no item 1/],
  ["clients.app.traffic.rate=1/s", /is a list/],
  ["faults.at=1s", /is a list/],
  ["services.db.latency.p99=1s", /as a whole/],
  ["clients.app.calls.api.retyr.attempts=2", /Did you mean "retry"/],
  ["clients.app.calls.api.timeout=5", /needs a unit/],
  ["services.db.workers", /PATH=VALUE/],
  ["services.db.workers=", /one value/],
  ["services.db.queue={limit", /not valid YAML/],
  ["services..workers=1", /not a path/],
  ["services.d*.workers=1", /whole key/],
  ["services.db.__proto__.workers=1", /reserved/],
  ["constructor.prototype.workers=1", /unknown key "constructor"/],
  ["variants.a={}", /cannot be overridden/],
])("--set %s is refused, and blamed", (setting, message) => {
  const [only, ...others] = refusals(() => set(setting));
  expect(only).toMatch(message);
  expect(only.startsWith(`--set ${setting}: `)).toBe(true);
  expect(others).toEqual([]);
});
