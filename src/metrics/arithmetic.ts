import { SECOND } from "../kernel/time.js";

/** Null where there is nothing to divide by. */
export function quotient(part: number, whole: number): number | null {
  return whole > 0 ? part / whole : null;
}

export function toSeconds(us: number | null): number | null {
  return us === null ? null : us / SECOND;
}

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** Null if no value is defined. */
export function highest(values: Iterable<number | null>): number | null {
  let top: number | null = null;
  for (const value of values) if (value !== null && (top === null || value > top)) top = value;
  return top;
}

/** Keeps series short in JSON; no chart shows a seventh digit. */
export function compact(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(6));
}
