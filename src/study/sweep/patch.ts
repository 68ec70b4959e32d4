import type { Path } from "../../kernel/problem.js";
import type { Scenario } from "../../model/scenario.js";
import { withValueAt } from "../../scenario/paths.js";

/** How one checked scenario differs from another. It is a small part of the size of either. */
export type Patch = readonly (readonly [path: Path, value: unknown])[];

export function patchBetween(base: Scenario, changed: Scenario): Patch {
  const patch: [Path, unknown][] = [];
  const trail: (string | number)[] = [];

  function visit(before: unknown, after: unknown): void {
    if (before === after) return;
    const keys = keysInCommon(before, after);
    if (!keys) return void patch.push([[...trail], after]);
    for (const key of keys) {
      trail.push(Array.isArray(after) ? Number(key) : key);
      visit((before as Record<string, unknown>)[key], (after as Record<string, unknown>)[key]);
      trail.pop();
    }
  }

  visit(base, changed);
  return patch;
}

/** Undefined unless both have the same keys in the same order, since order matters among calls. */
function keysInCommon(a: unknown, b: unknown): string[] | undefined {
  if (typeof a !== "object" || typeof b !== "object" || !a || !b || a.constructor !== b.constructor) return undefined;
  if (a.constructor !== Object && a.constructor !== Array) return undefined;
  const [keys, others] = [Object.keys(a), Object.keys(b)];
  return keys.length === others.length && keys.every((key, index) => key === others[index]) ? keys : undefined;
}

export function patched(base: Scenario, patch: Patch): Scenario {
  return patch.reduce<unknown>((data, [path, value]) => withValueAt(data, path, value), base) as Scenario;
}
