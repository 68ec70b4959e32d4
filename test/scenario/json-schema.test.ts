import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { bundledScenarios } from "../../src/scenario/bundled.js";
import { jsonSchema } from "../../src/scenario/json-schema.js";
import { loadScenario, parseScenario } from "../../src/scenario/load.js";
import { BASE, refusals } from "./support.js";

const compile = (schema) => new Ajv({ allowUnionTypes: true, validateFormats: false }).compile(schema);
const accepts = compile(jsonSchema());
const withCall = (call) => BASE.replace("{ timeout: 1s }", call);

test.each(bundledScenarios())("accepts $name and its variants", ({ file }) => {
  for (const { written } of loadScenario(file).everyVariant()) {
    accepts(written);
    expect(accepts.errors).toBeNull();
  }
});

test.each([
  "",
  "{ retry: { attempts: unlimited, on: [5xx, 429], backoff: { kind: fixed, base: 1s }, jitter: full } }",
  "{ preset: envoy, retry: { backoff: { base: 5ms } } }",
  "{ via: { mesh: { preset: envoy, retry: { backoff: { base: 5ms } } } } }",
])("the loader and the schema both accept the call %j", (call) => {
  expect(accepts(parseScenario(withCall(call)).written)).toBe(true);
});

test.each([
  "{ timeot: 1s }",
  "{ timeout: 1 }",
  "{ retry: { attempts: 0 } }",
  "{ retry: { backoff: { base: 5ms } } }",
  "{ retry: { backoff: { kind: fixed, base: 1s, bass: 1s } } }",
  "{ preset: envoy, retry: { backoff: { bass: 5ms } } }",
  "{ preset: envoi }",
])("both refuse the call %j", (call) => {
  expect(refusals(() => parseScenario(withCall(call)))).not.toEqual([]);
  expect(accepts(parse(withCall(call)))).toBe(false);
});

test("keys carry their descriptions and defaults", () => {
  expect(jsonSchema().properties.seed).toMatchObject({ description: "The first seed.", default: 1 });
});

test("a plug-in's kinds are in it", () => {
  const written = parse(withCall("{ retry: { backoff: mine } }"));
  expect(accepts(written)).toBe(false);
  expect(compile(jsonSchema([{ backoffs: [{ kind: "mine", create: () => () => 0 }] }]))(written)).toBe(true);
});
