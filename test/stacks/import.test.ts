import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseAllDocuments, stringify } from "yaml";
import { InputError } from "../../src/input/error.js";
import { runOnce } from "../../src/model/simulation.js";
import { parseScenario } from "../../src/scenario/load.js";
import { importConfigs } from "../../src/stacks/import/index.js";

const FOLDER = new URL("fixtures/", import.meta.url);
const FIXTURES = readdirSync(FOLDER);
const fixture = (file) => ({ file, text: readFileSync(new URL(file, FOLDER), "utf8") });
const inline = (text, file = "in.yaml") => ({ file, text });

/** By name: each route's policy, and its notes as one text. */
function routesOf(...texts) {
  return Object.fromEntries(
    importConfigs(texts).routes.map(({ name, policy: { proxy: _, ...policy }, notes }) => [
      name,
      { policy, notes: notes.map(({ kind, field, message }) => `${kind} ${field}: ${message}`).join("\n") },
    ]),
  );
}

const envoyWaits = (base = "25ms", cap = "250ms") => ({ backoff: { kind: "exponential", base, cap }, jitter: "full" });
const virtualService = (route, name = "a") =>
  `{kind: VirtualService, metadata: {name: ${name}}, spec: {http: [{route: [{destination: {host: ${name}}}], ${route}}]}}`;

describe("Envoy", () => {
  const routes = routesOf(fixture("envoy-bootstrap.yaml"));

  test("a route's policy replaces its host's whole, and takes its cluster's limits", () => {
    expect(Object.keys(routes)).toEqual(["orders", "stock", "search", "reports"]);
    expect(routes.orders.policy).toEqual({
      deadline: "3s",
      retry: {
        attempts: 3,
        on: ["5xx", "timeout", "connection", 429],
        ...envoyWaits("50ms", "500ms"),
        retryAfter: { kind: "jitter", spread: "50%" },
      },
      budget: { kind: "concurrency", ratio: "0%", min: 7 },
      bulkhead: { limit: 50 },
      ejection: { failures: 8, for: "12s", cap: "90s", maxShare: "30%", on: ["5xx", "timeout", "connection"] },
    });
    for (const field of [
      "envoy-ratelimited",
      "per_try_idle_timeout",
      "connect_timeout",
      "consecutive_gateway_failure",
    ]) {
      expect(routes.orders.notes).toContain(field);
    }
  });

  test("a host's policy covers a route without one, and HTTP/2 is not limited by connections", () => {
    expect(routes.stock.policy).toEqual({
      timeout: "1s",
      retry: { attempts: 5, on: [502, 503, 504, "timeout", "connection"], ...envoyWaits() },
      budget: { kind: "concurrency", ratio: "12.5%", min: 3 },
      bulkhead: { limit: 300 },
    });
  });

  test("hedging keeps the slow try, and num_retries alone retries nothing", () => {
    expect(routes.search.policy).toMatchObject({ deadline: "15s", hedge: { after: "200ms", attempts: 2 } });
    expect(routes.search.policy.timeout).toBeUndefined();
    expect(routes.reports.policy.retry).toEqual({ attempts: 1 });
    expect(routes.reports.notes).toMatch(/without retry_on/);
  });

  test("camel case, in a ConfigMap, reads the same", () => {
    const camel = fixture("envoy-bootstrap.yaml").text.replace(/_(\w)/g, (_, letter) => letter.toUpperCase());
    const configMap = stringify({ apiVersion: "v1", kind: "ConfigMap", data: { "envoy.yaml": camel } });
    expect(routesOf(inline(configMap)).orders.policy).toEqual(routes.orders.policy);
  });
});

describe("Istio", () => {
  const routes = routesOf(fixture("istio.yaml"));
  const ejection = { failures: 3, for: "45s", maxShare: "50%", on: [502, 503, 504, "timeout", "connection"] };

  test("attempts counts retries, and a subset's pool replaces the rule's", () => {
    expect(routes["ledger/writes"].policy).toEqual({
      timeout: "750ms",
      deadline: "90s",
      retry: {
        attempts: 3,
        on: ["timeout", "connection", 409, 503],
        ...envoyWaits("40ms", "400ms"),
        instance: "other",
      },
      bulkhead: { limit: 80 },
      ejection,
    });
    expect(routes["ledger/writes"].notes).toMatch(/split between destinations[\s\S]*retryRemoteLocalities/);
  });

  test("0 attempts drops the per-try timeout too, and a port's settings inherit nothing", () => {
    expect(routes["ledger/exports"].policy).toEqual({ retry: { attempts: 1 }, bulkhead: { limit: 5 } });
  });

  test("no retries block means two retries, and maxRetries is a limit on concurrent ones", () => {
    expect(routes["ledger/3"].policy).toEqual({
      retry: { attempts: 3, on: ["connection"], ...envoyWaits(), instance: "other" },
      budget: { kind: "concurrency", ratio: "0%", min: 6 },
      ejection,
    });
  });

  test("a kubectl list: namespaces tell routes apart, and a resource that is not read is named", () => {
    const listed = routesOf(fixture("kubectl-list.json"));
    expect(listed["staging/cart"].policy.budget).toBeUndefined();
    expect(listed["live/cart"].policy).toMatchObject({ retry: { attempts: 6 }, budget: { ratio: "20%", min: 3 } });
    expect(importConfigs([fixture("kubectl-list.json")]).notes.map(({ field }) => field)).toEqual([
      "kind: EnvoyFilter",
    ]);
  });

  test("a delegate inherits the retries of its root", () => {
    const root =
      "{kind: VirtualService, metadata: {name: root}, spec: {http: [{delegate: {name: a}, retries: {attempts: 7}}]}}";
    expect(routesOf(inline(root), inline(virtualService("timeout: 1s"))).a.policy.retry.attempts).toBe(8);
  });
});

test("Linkerd", () => {
  const routes = routesOf(fixture("linkerd.yaml"));
  expect(Object.keys(routes)).toEqual(["books/GET /books", "books/POST /books", "loans", "renewals"]);
  expect(routes["books/GET /books"].policy).toEqual({
    deadline: "800ms",
    retry: { attempts: "unlimited", on: ["5xx", 429] },
    budget: { kind: "ratio", ratio: "25%", window: "30s", floor: "2/s", earnedBy: "answer" },
  });
  expect(routes["books/POST /books"].policy).toEqual({ retry: { attempts: 1 } });
  expect(routes.loans.policy).toMatchObject({
    timeout: "300ms",
    deadline: "2s",
    retry: { attempts: 4, on: ["5xx", "timeout"] },
    ejection: { failures: 4, for: "1s", cap: "1m" },
  });
  expect(routes.loans.notes).toContain("timeout.linkerd.io/idle");
  // One retry annotation on the route sets aside all of the Service's, but not its timeouts.
  expect(routes.renewals.policy).toMatchObject({ deadline: "2s", retry: { attempts: 2, on: [502, 503, 429] } });
  expect(routes.renewals.policy.timeout).toBeUndefined();
});

test("Gateway API", () => {
  const routes = routesOf(fixture("gateway.yaml"));
  expect(routes["tickets/buy"].policy).toEqual({
    timeout: "400ms",
    deadline: "1.5s",
    retry: { attempts: 4, on: [502, 503, "timeout", "connection"], ...envoyWaits("100ms", "1s") },
    budget: { kind: "ratio", ratio: "15%", window: "10s", floor: "3/10s" },
  });
  expect(routes["tickets/buy"].notes).toMatch(/^assumed backoff/);
  expect(routes["tickets/2"].policy).toEqual({ retry: { attempts: 1 } });
});

test("gRPC", () => {
  const routes = routesOf(fixture("grpc.json"));
  const budget = { kind: "grpc", maxTokens: 20, tokenRatio: 0.5 };
  expect(routes.default.policy).toMatchObject({
    deadline: "4s",
    retry: { attempts: 5, on: [503, 409, "connection"], backoff: { base: "200ms", cap: "3s", factor: 1.5 } },
    budget,
  });
  expect(routes.default.notes).toContain("maxAttempts: 8");
  expect(routes["maps.Tiles/Get"].policy).toEqual({ hedge: { after: "50ms", attempts: 3, on: [500] }, budget });
});

describe("Resilience4j", () => {
  const routes = routesOf(fixture("application.yml"));
  const retryOf = (keys) => routesOf(inline(`resilience4j.retry.instances.a: {${keys}}`)).a.policy.retry;

  test("kebab case, dotted keys, inheritance and placeholders", () => {
    expect(routes.quotes.policy).toMatchObject({
      timeout: "1.5s",
      retry: {
        attempts: 4,
        on: [503, "connection"],
        backoff: { kind: "exponential", base: "200ms", factor: 2, cap: "5s" },
      },
      breaker: { failureRate: "25%", window: "20s", minimumCalls: 30, openFor: "15s", probes: 10 },
    });
    expect(routes.quotes.notes).toContain("max-wait-duration-in-half-open-state");
    expect(routes["quotes@live"].policy.retry.attempts).toBe(6);
    expect(routes["rates@live"]).toBeUndefined();
  });

  test("keys that the library drops are dropped, with a warning", () => {
    expect(routes.rates.policy).toEqual({
      retry: {
        attempts: 2,
        on: ["5xx", "timeout", "connection", "refused"],
        backoff: { kind: "fixed", base: "500ms" },
      },
    });
    expect(routes.rates.notes).toMatch(/warning enable-exponential-backoff/);
    const growing = "waitDuration: 1s, enableExponentialBackoff: true, exponentialMaxWaitDuration: 4s";
    expect(retryOf(growing).backoff).toEqual({ kind: "exponential", base: "1s", factor: 1.5 });
    const both = `${growing}, exponentialBackoffMultiplier: 3, enableRandomizedWait: true`;
    expect(retryOf(both).jitter).toEqual({ kind: "proportional", spread: "50%" });
    expect(retryOf(`${both}, randomizedWaitFactor: 0.1`).jitter).toEqual({
      kind: "proportional",
      below: "10%",
      above: "10%",
      max: "4s",
    });
  });

  test("a profile's file outranks the main one in either order, and two applications stay apart", () => {
    const file = (name, attempts) => inline(`resilience4j.retry.instances.a.maxAttempts: ${attempts}`, name);
    const attemptsIn = (...files) =>
      Object.entries(routesOf(...files)).map(([name, { policy }]) => `${name} ${policy.retry.attempts}`);
    expect(attemptsIn(file("application-live.yml", 7), file("application.yml", 2))).toEqual(["a 7"]);
    expect(
      attemptsIn(file("application-dev.yml", 1), file("application-live.yml", 7), file("application.yml", 2)),
    ).toEqual(["a 2", "a@dev 1", "a@live 7"]);
    expect(attemptsIn(file("x/application.yml", 2), file("y/application.yml", 5))).toEqual(["a/1 2", "a/2 5"]);
  });
});

describe("the scenario", () => {
  test.each(FIXTURES)("from %s is healthy until its fault, and then is not", (file) => {
    const loaded = parseScenario(importConfigs([fixture(file)]).scenario);
    const successUntil = (duration) =>
      runOnce(loaded.with({ set: { duration } }).scenario, { seed: 1 }).metrics.successRate;
    expect(successUntil("31s")).toBeGreaterThan(0.95);
    expect(successUntil("45s")).toBeLessThan(0.8);
  });

  test("keeps any name inert", () => {
    const nasty = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.constantFrom(
        "null",
        "007",
        "1e3",
        "__proto__",
        "constructor",
        "a.b",
        "*",
        "x\nseed: 9",
        "x\u2028seed: 9\u001b[2J",
      ),
    );
    fc.assert(
      fc.property(nasty, nasty, (name, file) => {
        fc.pre(!/\{\{|\$[{(]|<%/.test(name));
        const { scenario } = importConfigs([inline(virtualService("timeout: 1s", JSON.stringify(name)), file)]);
        expect(scenario).not.toMatch(/(?!\n)[\p{Cc}\p{Zl}]/u);
        expect(parseScenario(scenario).scenario.seed).toBe(1);
      }),
      { seed: 1, numRuns: 100 },
    );
  });
});

test.each([
  [
    "kind: VirtualService\nspec:\n  http:\n  {{- range .Values.routes }}\n  - name: x\n",
    /in\.yaml:4: this is a template/,
  ],
  ["kind: VirtualService\nspec:\n  timeout: {{ .Values.timeout }}\n", /in\.yaml:3: this is a template/],
  [virtualService('retries: {attempts: "$(RETRIES)"}'), /attempts: this is a template/],
  [
    virtualService("retries: {attempts: many}"),
    /in\.yaml:1:\d+: spec\.http\.0\.retries\.attempts: "many" is not a number/,
  ],
  [virtualService("timeout: 30"), /30 needs a unit/],
  [virtualService("retries: 3"), /retries: expected a mapping/],
  ["resilience4j.retry.instances.a.baseConfig: nope", /there is no config "nope"/],
  [`resilience4j.retry.instances.a.maxAttempts: $${"{TRIES}"}`, /TRIES is not set/],
  ["{methodConfig: [{name: [{}], retryPolicy: {maxAttempts: 3}}]}", /maxBackoff: this key is required/],
  ["apiVersion: apps/v1\nkind: Deployment\n", /in\.yaml: there is nothing to import/],
  [`a b\n${fixture("istio.yaml").text}`, /in\.yaml:1:1: expected/],
  ["", /nothing to import/],
])("refuses %j", (text, message) => {
  expect(() => importConfigs([inline(text)])).toThrow(message);
});

test("any damaged file gives a scenario that loads, or an error that names the file", () => {
  const documentsOf = (file) => parseAllDocuments(fixture(file).text).map((document) => document.toJS());
  const originals = FIXTURES.map(documentsOf);
  const placesIn = (value) =>
    value && typeof value === "object"
      ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
      : [];
  const junk = fc.oneof(
    fc.constantFrom(
      null,
      0,
      1,
      -1,
      1.5,
      4294967295,
      1e30,
      "",
      "0s",
      "1us",
      "9000h",
      "5xx",
      true,
      [],
      {},
      [null],
      [[]],
      "constructor",
    ),
    fc.jsonValue({ maxDepth: 2 }),
  );
  const outcomes = { loaded: 0, refused: 0 };
  fc.assert(
    fc.property(
      fc.constantFrom(...originals),
      fc.array(fc.tuple(fc.nat(), junk), { minLength: 1, maxLength: 3 }),
      (original, edits) => {
        const documents = structuredClone(original);
        for (const [pick, value] of edits) {
          const places = placesIn(documents);
          const [parent, key] = places[pick % places.length];
          parent[key] = structuredClone(value);
        }
        let scenario = "";
        try {
          ({ scenario } = importConfigs([inline(documents.map((each) => JSON.stringify(each)).join("\n---\n"))]));
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
          expect(error.message).toMatch(/^in\.yaml(?::\d+|: there is nothing)/);
          outcomes.refused++;
          return;
        }
        parseScenario(scenario);
        outcomes.loaded++;
      },
    ),
    { seed: 1, numRuns: 300 },
  );
  expect(Math.min(outcomes.loaded, outcomes.refused)).toBeGreaterThan(30);
});
