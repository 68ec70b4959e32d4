import * as v from "valibot";
import { defaulted, type Field, list, mapping, optional, scalar } from "../fields/structure.js";
import { text } from "../fields/values.js";
import { type Scenario, scenarioKeys } from "../model/scenario.js";
import type { Strategies } from "../policy/strategies.js";
import { layerKeys } from "../stacks/layer.js";

const expectation = scalar(
  { type: "string", examples: ["amplification <= 1.2", "recovered == 1 in 90% of seeds"] },
  'an expectation such as "amplification <= 1.2"',
  String,
);

// Each variant is checked by applying it, so here it only has to be described.
const variants = v.pipe(
  v.unknown(),
  v.metadata({ type: ["object", "null"], additionalProperties: { type: ["object", "null"] } }),
);

const fileKeys = {
  variants: optional(variants, "Named sets of changes, each a map from a path such as services.db.workers to a value."),
  expect: defaulted(list(expectation, 0, 1000), [], "What `retrystorm check` holds the runs to."),
  $schema: optional(text, "Where an editor finds this schema."),
};

export type ScenarioFile = Scenario & Record<keyof typeof fileKeys, unknown>;

const fields = new WeakMap<Strategies, Field<ScenarioFile>>();

/** Reads a whole scenario file. Built once for each set of strategies. */
export function scenarioField(strategies: Strategies): Field<ScenarioFile> {
  const field =
    fields.get(strategies) ?? (mapping({ ...scenarioKeys(strategies, layerKeys), ...fileKeys }) as Field<never>);
  fields.set(strategies, field);
  return field;
}
