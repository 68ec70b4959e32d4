import { describeInput, isMapping } from "../fields/structure.js";
import { suggest } from "../fields/suggest.js";
import { UnitError } from "../fields/units.js";
import type { Path } from "../kernel/problem.js";
import { CALLER_SECTIONS } from "../model/graph.js";

const MOST_KEYS = 32;
const INDEX = /^\d+$/;

/** Dotted keys, list indexes and `*`. Throws UnitError. */
function parsePath(text: string): Path {
  const keys = text.replace(/\[(\d+|\*)\](?=\.|$)/g, ".$1").split(".");
  if (keys.length > MOST_KEYS) throw new UnitError(`a path of ${keys.length} keys is past the limit of ${MOST_KEYS}`);
  if (keys.includes("")) throw new UnitError(`"${text}" is not a path; write it like services.db.workers`);
  if (keys.includes("__proto__")) throw new UnitError('"__proto__" is reserved');
  if (keys.some((key) => key !== "*" && key.includes("*"))) {
    throw new UnitError("* stands for a whole key, as in services.*.workers");
  }
  if (keys[0] === "variants") throw new UnitError("variants are applied first, so they cannot be overridden");
  return keys.map((key) => (INDEX.test(key) ? Number(key) : key));
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((key, depth) => path[depth] === key);
}

function isCallerSection(key: unknown): boolean {
  return (CALLER_SECTIONS as readonly unknown[]).includes(key);
}

/** What the keys at `trail` name, where they are things that a path cannot bring into being. */
function thingsAt(trail: Path): string | undefined {
  if (!isCallerSection(trail[0])) return undefined;
  if (trail.length === 1) return String(trail[0]).slice(0, -1);
  if (trail.length === 3 && trail[2] === "calls") return "call";
  return trail.length === 5 && trail[2] === "calls" && trail[4] === "via" ? "layer" : undefined;
}

function holdsList(trail: Path): boolean {
  if (trail.length === 1) return ["faults", "actions", "expect"].includes(trail[0] as string);
  return trail.length === 3 && isCallerSection(trail[0]) && trail[2] === "traffic";
}

/** The long form of a value that `key` reaches into: a list for a lone item, a mapping for a bare kind or `none`. */
function opened(value: unknown, key: string | number): unknown {
  if (Array.isArray(value)) return value;
  const absent = value === undefined || value === null;
  if (typeof key === "number") return absent ? [] : [value];
  if (absent || value === "none") return {};
  return typeof value === "string" && /^[a-z][\w-]*$/i.test(value) ? { kind: value } : value;
}

function childOf(container: unknown, key: string | number): unknown {
  const holds = typeof container === "object" && container !== null && Object.hasOwn(container, key);
  return holds ? (container as Record<string, unknown>)[key] : undefined;
}

/** A key that leads nowhere. */
interface Miss {
  readonly container: object;
  readonly trail: Path;
}

function leadsOn(container: object, trail: Path, key: string | number, last: boolean): boolean {
  if (Object.hasOwn(container, key)) return true;
  if (Array.isArray(container)) return last && key === container.length;
  const thing = thingsAt(trail);
  return thing === undefined || (thing === "layer" && last);
}

/** Speaks of the misses that got furthest along the path. */
function describeMisses(misses: readonly Miss[], keys: Path): string {
  const { container, trail } = misses.reduce((best, miss) => (miss.trail.length > best.trail.length ? miss : best));
  const [key, here] = [keys[trail.length], trail.join(".")];
  if (key === "*") return `* matches nothing, since ${here} is empty`;
  if (Array.isArray(container)) {
    return `${here} has no item ${key}: ${container.length === 0 ? "it is empty" : `they run from 0 to ${container.length - 1}`}`;
  }
  const names = misses.flatMap((miss) => (miss.trail.length === trail.length ? Object.keys(miss.container) : []));
  return `unknown ${thingsAt(trail)} "${key}". ${suggest(String(key), [...new Set(names)])}`;
}

function keysFor(key: string | number, container: object, trail: Path): Path {
  if (key !== "*") return [key];
  if (Array.isArray(container)) return [...container.keys()];
  return trail.length === 0 ? Object.keys(container).filter(isCallerSection) : Object.keys(container);
}

/**
 * The places in a scenario's data that a path names, which need not be written yet. A wildcard passes over what lacks
 * the call or item that comes after it. Throws UnitError if there is no such place.
 */
export function matchPaths(written: unknown, path: string): Path[] {
  const keys = parsePath(path);
  const matches: Path[] = [];
  const misses: Miss[] = [];

  function visit(value: unknown, trail: Path): void {
    const [key, depth, here] = [keys[trail.length], trail.length, trail.join(".")];
    if (key === undefined) return void matches.push(trail);
    const byName = depth === 0 || thingsAt(trail) !== undefined;
    const asList = holdsList(trail) && (key === "*" || !isMapping(value));
    const container = opened(value, byName ? "*" : asList ? 0 : key);
    if (typeof container !== "object" || container === null) {
      throw new UnitError(`${here} is ${describeInput(value)}, which has no key "${key}". Set ${here} as a whole`);
    }
    if (Array.isArray(container) && typeof key === "string" && key !== "*") {
      throw new UnitError(`${here} is a list. Write ${here}.0.${key} for its first item, or ${here}.*.${key} for all`);
    }
    const found = keysFor(key, container, trail);
    const onward = found.filter((each) => leadsOn(container, trail, each, depth === keys.length - 1));
    if (onward.length === 0) misses.push({ container, trail });
    for (const each of onward) visit(childOf(container, each), [...trail, each]);
  }

  visit(written, []);
  if (matches.length > 0) return matches;
  throw new UnitError(describeMisses(misses, keys));
}

/** What is written at a place; undefined if nothing is. It reads a checked `Scenario` as well. */
export function valueAt(data: unknown, path: Path): unknown {
  return path.reduce((value, key) => childOf(opened(value, key), key), data);
}

/** A copy of `data` with `value` at a place that `matchPaths` gave. Everything off that path is shared. */
export function withValueAt(data: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const container = opened(data, key);
  const child = withValueAt(childOf(container, key), rest, value);
  return isMapping(container) ? { ...container, [key]: child } : (container as unknown[]).toSpliced(+key, 1, child);
}

/** The paths of the keys of any mapping that is written at `keys` below each of `parents`. */
export function pathsUnder(written: unknown, parents: readonly Path[], ...keys: Path): Path[] {
  return parents.flatMap((parent) => {
    const value = valueAt(written, [...parent, ...keys]);
    return isMapping(value) ? Object.keys(value).map((name) => [...parent, ...keys, name]) : [];
  });
}

/** Of the clients, services and queues, even in a scenario that has errors. */
export function callerPaths(written: unknown): Path[] {
  return pathsUnder(
    written,
    CALLER_SECTIONS.map((section) => [section]),
  );
}

export function callPaths(written: unknown): Path[] {
  return pathsUnder(written, callerPaths(written), "calls");
}
