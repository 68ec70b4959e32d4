import { type Field, isMapping, type Keys, optional, readField } from "../fields/structure.js";
import { count, oneOf, orNone } from "../fields/values.js";
import type { Path, Problem } from "../kernel/problem.js";
import { keysInBoth, overlay, type Written } from "./overlay.js";
import { type PolicyFrom, policyFromField, policyFromFiles } from "./policy-from.js";
import { PRESETS } from "./presets/index.js";

const presetField = orNone(oneOf(PRESETS.map(({ name }) => name)));

/** The keys that `expandLayer` turns into ordinary ones. */
export const layerKeys: Keys = {
  preset: optional(presetField, "The defaults of a real client or proxy. Keys beside it override them."),
  policyFrom: optional(
    orNone(policyFromField),
    "Takes the policy from a configuration file. Keys beside it override it.",
  ),
};

export interface LayerContext {
  /** What the files of a `policyFrom` are relative to. */
  readonly directory: string;
  /** The target's `instances` as written; undefined if the target is not a service. */
  readonly targetInstances: unknown;
}

/** Paths are relative to the call. */
export interface Expansion {
  value: unknown;
  readonly problems: Problem[];
  readonly warnings: Problem[];
  /** The layers whose keys came from elsewhere, such as "preset envoy". */
  readonly sources: { path: Path; label: string; files: readonly string[] }[];
}

/** Keys that only a call has. A layer under `via` that brings one hands it to its call. */
const CALL_KEYS = ["ejection", "idempotencyKey"];

function refersElsewhere(layer: unknown): layer is Written {
  return isMapping(layer) && (layer.preset !== undefined || layer.policyFrom !== undefined);
}

function read<Value>(field: Field<Value>, input: unknown, path: Path, into: Expansion): Value | undefined {
  if (input === undefined) return undefined;
  const { value, problems } = readField(field, input);
  into.problems.push(...problems.map((problem) => ({ ...problem, path: [...path, ...problem.path] })));
  return value;
}

function withFilePolicy(from: PolicyFrom, own: Written, path: Path, directory: string, into: Expansion): Written {
  const found = policyFromFiles(from, directory);
  const at = [...path, "policyFrom"];
  if ("message" in found) {
    into.problems.push({ path: [...at, ...found.path], message: found.message });
    return own;
  }
  into.sources.push({ path, label: found.label, files: found.files });
  into.warnings.push(...found.warnings.map((message) => ({ path: at, message })));
  const hidden = keysInBoth(found.policy, own).join(", ");
  if (hidden)
    into.warnings.push({ path: at, message: `a change in the file is not seen where it is overridden: ${hidden}` });
  return overlay(found.policy, own);
}

/** `instances` is how many this layer picks from. */
function expandOne(layer: Written, path: Path, instances: number, directory: string, into: Expansion): Written {
  const { preset: presetName, policyFrom, ...own } = layer;
  const name = read(presetField, presetName, [...path, "preset"], into);
  const preset = PRESETS.find((each) => each.name === name);
  const from = read(orNone(policyFromField), policyFrom, [...path, "policyFrom"], into);
  if (preset && from) {
    const message =
      "one layer takes a preset or policyFrom, not both. For a library behind a proxy, put the proxy under via";
    into.problems.push({ path: [...path, "policyFrom"], message });
  } else if (from) return withFilePolicy(from, own, path, directory, into);
  if (!preset) return own;
  into.sources.push({ path, label: `preset ${preset.name}`, files: [] });
  const policy = overlay(preset.policy, own);
  return preset.adapt?.apply(policy, own, instances) ?? policy;
}

/** Replaces `preset` and `policyFrom`, on a call as written and on its `via` layers, with the keys they stand for. */
export function expandLayer(call: unknown, context: LayerContext): Expansion {
  const into: Expansion = { value: call, problems: [], warnings: [], sources: [] };
  if (!isMapping(call)) return into;
  const via = isMapping(call.via) ? Object.entries(call.via) : [];
  if (!refersElsewhere(call) && !via.some(([, layer]) => refersElsewhere(layer))) return into;

  const picks = context.targetInstances !== undefined && call.route !== "all";
  const instances = (picks && readField(count(1), context.targetInstances).value) || 1;
  const outer = expandOne(call, [], via.length === 0 ? instances : 1, context.directory, into);
  const handedUp: Record<string, unknown> = {};
  const inner = via.map(([name, layer], index) => {
    if (!refersElsewhere(layer)) return [name, layer];
    const expanded = {
      ...expandOne(layer, ["via", name], index === via.length - 1 ? instances : 1, context.directory, into),
    };
    for (const key of CALL_KEYS.filter((each) => each in expanded && !(each in layer))) {
      handedUp[key] = expanded[key];
      delete expanded[key];
    }
    return [name, expanded];
  });
  into.value = via.length === 0 ? outer : { ...overlay(handedUp, outer), via: Object.fromEntries(inner) };
  return into;
}
