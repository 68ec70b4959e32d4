import { isMapping } from "../fields/structure.js";
import { collecting, type LocatedProblem } from "../input/error.js";
import type { Path, Problem } from "../kernel/problem.js";
import { CALLER_SECTIONS } from "../model/graph.js";
import { expandLayer } from "../stacks/layer.js";
import { valueAt, withValueAt } from "./paths.js";

export interface PolicySource {
  /** Of the call, or of its layer under `via`. */
  readonly path: Path;
  /** Such as "preset envoy". */
  readonly label: string;
  /** The configuration files that were read; none for a preset. */
  readonly files: readonly string[];
}

export interface Expanded {
  value: unknown;
  readonly problems: Problem[];
  readonly warnings: Problem[];
  readonly sources: PolicySource[];
}

function entriesOf(value: unknown): [string, unknown][] {
  return isMapping(value) ? Object.entries(value) : [];
}

function callsOf(written: unknown): { path: Path; name: string; call: Record<string, unknown> }[] {
  return CALLER_SECTIONS.flatMap((section) =>
    entriesOf(valueAt(written, [section])).flatMap(([caller, spec]) =>
      entriesOf(valueAt(spec, ["calls"])).flatMap(([name, call]) =>
        isMapping(call) ? { path: [section, caller, "calls", name], name, call } : [],
      ),
    ),
  );
}

/** Writes out every `preset` and `policyFrom`. What is wrong inside a configuration file is added to `elsewhere`. */
export function expandPolicies(written: unknown, directory: string, elsewhere: LocatedProblem[]): Expanded {
  const all: Expanded = { value: written, problems: [], warnings: [], sources: [] };
  for (const { path, name, call } of callsOf(written)) {
    const service = valueAt(written, ["services", typeof call.to === "string" ? call.to : name]);
    const targetInstances = service === undefined ? undefined : (valueAt(service, ["instances"]) ?? 1);
    const one = collecting(elsewhere, () => expandLayer(call, { directory, targetInstances }));
    if (!one) continue;
    const fromRoot = <Item extends { path: Path }>(item: Item): Item => ({ ...item, path: [...path, ...item.path] });
    if (one.value !== call) all.value = withValueAt(all.value, path, one.value);
    all.problems.push(...one.problems.map(fromRoot));
    all.warnings.push(...one.warnings.map(fromRoot));
    all.sources.push(...one.sources.map(fromRoot));
  }
  return all;
}
