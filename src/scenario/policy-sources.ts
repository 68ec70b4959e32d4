import { isMapping } from "../fields/structure.js";
import { collecting, type LocatedProblem } from "../input/error.js";
import type { Path, Problem } from "../kernel/problem.js";
import { expandLayer } from "../stacks/layer.js";
import { callPaths, valueAt, withValueAt } from "./paths.js";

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

/** Writes out every `preset` and `policyFrom`. What is wrong inside a configuration file is added to `elsewhere`. */
export function expandPolicies(written: unknown, directory: string, elsewhere: LocatedProblem[]): Expanded {
  const all: Expanded = { value: written, problems: [], warnings: [], sources: [] };
  for (const path of callPaths(written)) {
    const call = valueAt(written, path);
    if (!isMapping(call)) continue;
    const service = valueAt(written, ["services", typeof call.to === "string" ? call.to : path[3]]);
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
