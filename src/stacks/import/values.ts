import { converted, either, type Field, isMapping, mapping, optional, rewritten } from "../../fields/structure.js";
import { writeDuration } from "../../fields/units.js";
import { count, duration, number } from "../../fields/values.js";
import { type Micros, SECOND } from "../../kernel/time.js";
import type { Written } from "../overlay.js";

/** What proxies use for "no limit" is past the format's own largest count. */
const MOST_COUNT = 1e9;

export const wholeNumber: Field<number> = count(0, 2 ** 32);
export const percentage: Field<number> = number(0, 100);

const secondsAndNanos = converted(
  mapping({ seconds: optional(count(), "Seconds."), nanos: optional(count(), "Nanoseconds.") }),
  ({ seconds = 0, nanos = 0 }) => seconds * SECOND + Math.round(nanos / 1000),
);
const durationText = rewritten((input) => (String(input) === "0" ? "0s" : input), duration);

/** `0.250s`, `1m30s`, a bare 0, or protobuf's `{seconds, nanos}`. */
export const configDuration: Field<Micros> = either([durationText], (input) =>
  isMapping(input) ? secondsAndNanos : durationText,
);

export function orNoLimit(limit: number): number {
  return limit > MOST_COUNT ? Infinity : limit;
}

export function writeAttempts(attempts: number): number | string {
  return attempts > MOST_COUNT ? "unlimited" : attempts;
}

export function writePercent(percent: number): string {
  return `${Number(percent.toPrecision(12))}%`;
}

/** `timeout` and `deadline`. In every format that is read, 0 means no limit. */
export function timeLimits(perAttemptUs: Micros | undefined, overallUs: Micros | undefined): Written {
  return {
    ...(perAttemptUs ? { timeout: writeDuration(perAttemptUs) } : {}),
    ...(overallUs ? { deadline: writeDuration(overallUs) } : {}),
  };
}

export type Failure = string | number;

/** The error statuses in a range, both ends included. */
export function codesBetween(min: number, max: number): number[] {
  const first = Math.max(400, min);
  return Array.from({ length: Math.max(0, Math.min(599, max) - first + 1) }, (_, step) => first + step);
}

/** `4xx` and `5xx` written out, so that single codes can be taken from them. */
export function spelledOut(failure: Failure): Failure[] {
  return failure === "4xx" ? codesBetween(400, 499) : failure === "5xx" ? codesBetween(500, 599) : [failure];
}

/** Without repeats, and with a class in place of all its codes. */
export function distinctFailures(failures: readonly Failure[]): Failure[] {
  const all = new Set(failures.flatMap(spelledOut));
  const whole = ["4xx", "5xx"].filter((name) => spelledOut(name).every((code) => all.has(code)));
  return [...new Set([...all].map((each) => whole.find((name) => name[0] === String(each)[0]) ?? each))];
}

export function isErrorCode(code: number): boolean {
  return Number.isInteger(code) && code >= 400 && code <= 599;
}
