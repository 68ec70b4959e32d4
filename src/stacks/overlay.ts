import { isMapping, looseSpelling } from "../fields/structure.js";

/** Keys of a call, or of a part of one, as a user would write them. */
export type Written = Readonly<Record<string, unknown>>;

/** Keys of which only one can stand, so writing one removes the other. */
const RIVALS: Readonly<Record<string, string>> = { calls: "window", window: "calls" };

function kindOf(value: unknown): string | undefined {
  const kind = isMapping(value) ? value.kind : value;
  return typeof kind === "string" ? looseSpelling(kind) : undefined;
}

function overlayValue(key: string, base: unknown, own: unknown): unknown {
  if (base === undefined) return own;
  if (key === "retry" && kindOf(own) === "none") return { attempts: 1 };
  // A key left empty in YAML, like the bare name of the same kind, changes nothing.
  if (own === null && isMapping(base)) return base;
  if (kindOf(own) !== undefined && kindOf(own) !== kindOf(base)) return own;
  if (!isMapping(own)) return isMapping(base) && kindOf(own) !== undefined ? base : own;
  if (isMapping(base)) return overlay(base, own);
  return key === "jitter" || key === "retryAfter" ? { kind: base, ...own } : own;
}

/** Lays a user's keys over a policy. Mappings merge; a list, a different `kind` or `none` replaces what was there. */
export function overlay(base: Written, own: Written): Written {
  const kept = Object.entries(base).filter(([key]) => {
    const lostItsBackoff = key === "jitter" && kindOf(own.backoff) === "none";
    return !lostItsBackoff && !(Object.hasOwn(RIVALS, key) && Object.hasOwn(own, RIVALS[key]));
  });
  const laid = Object.entries(own).map(([key, value]) => [
    key,
    overlayValue(key, Object.hasOwn(base, key) ? base[key] : undefined, value),
  ]);
  return Object.fromEntries([...kept, ...laid]);
}

/** The dotted paths at which `own` sets what `base` sets too. */
export function keysInBoth(base: Written, own: Written): string[] {
  return Object.entries(base).flatMap(([key, value]) => {
    const mine = own[key];
    if (isMapping(value) && isMapping(mine)) return keysInBoth(value, mine).map((inner) => `${key}.${inner}`);
    return mine === undefined || mine === null ? [] : key;
  });
}
