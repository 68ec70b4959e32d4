import { toJsonSchema } from "@valibot/to-json-schema";
import { isMapping } from "../fields/structure.js";
import type { Plugin } from "../policy/strategies.js";
import { layerKeys } from "../stacks/layer.js";
import { scenarioField } from "./format.js";
import { strategiesWith } from "./plugins.js";

type Schema = Record<string, unknown>;

const DEFINITIONS = "#/$defs/";
const BRINGS_POLICY = { type: "object", anyOf: Object.keys(layerKeys).map((key) => ({ required: [key] })) };

function mapValues(object: Schema, change: (value: unknown) => unknown): Schema {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
}

/** The converter defines a part anew for each place that uses it. This keeps one definition of each. */
class Definitions {
  private readonly converted: Schema;
  private readonly numbers = new Map<string, number>();
  private readonly references = new Map<string, string>();

  constructor(converted: Schema) {
    this.converted = converted;
  }

  get all(): Schema {
    return Object.fromEntries([...this.numbers].map(([text, number]) => [number, JSON.parse(text)]));
  }

  /** With `partial`, no key is required. */
  expand(reference: string, partial: boolean): Schema {
    const schema = this.converted[reference.slice(DEFINITIONS.length)] as Schema;
    const properties = (schema.properties ?? {}) as Schema;
    if (!("preset" in properties)) return this.copy(schema, partial) as Schema;
    // Beside a preset, a mapping may give only the keys that it changes.
    const strict = mapValues(properties, (each) => ({ $ref: (this.copy(each, false) as Schema).$ref }));
    const otherwise = Object.entries(strict).filter(([, each]) => (each as Schema).$ref);
    return {
      ...(this.copy(schema, true) as Schema),
      if: BRINGS_POLICY,
      else: { properties: Object.fromEntries(otherwise) },
    };
  }

  private copy(part: unknown, partial: boolean): unknown {
    if (Array.isArray(part)) return part.map((each) => this.copy(each, partial));
    if (!isMapping(part)) return part;
    const copy = mapValues(part, (each) => this.copy(each, partial));
    if (Array.isArray(copy.required) && (partial || copy.required.length === 0)) delete copy.required;
    // A key left empty in YAML counts as {}.
    if (copy.type === "object" && !copy.required) copy.type = ["object", "null"];
    if (typeof copy.$ref === "string") copy.$ref = this.define(copy.$ref, partial);
    return copy;
  }

  private define(reference: string, partial: boolean): string {
    const key = `${reference} ${partial}`;
    if (!this.references.has(key)) {
      const text = JSON.stringify(this.expand(reference, partial));
      if (!this.numbers.has(text)) this.numbers.set(text, this.numbers.size);
      this.references.set(key, `${DEFINITIONS}${this.numbers.get(text)}`);
    }
    return this.references.get(key) as string;
  }
}

/** The JSON Schema of a scenario file, made from the validator itself, with the kinds of any plug-ins. */
export function jsonSchema(plugins: readonly Plugin[] = []): Schema {
  // What JSON Schema cannot say, such as a rule that relates two keys, is left to the loader.
  const { $schema, $ref, $defs } = toJsonSchema(scenarioField(strategiesWith(plugins)), { errorMode: "ignore" });
  const definitions = new Definitions($defs as Schema);
  return {
    $schema,
    title: "retrystorm scenario",
    ...definitions.expand($ref as string, false),
    $defs: definitions.all,
  };
}
