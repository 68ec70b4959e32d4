import { InputError, type Location } from "../../input/error.js";
import type { ReplayOptions } from "../../model/traffic/replay.js";
import { DAY_SECONDS } from "./dates.js";

type TimeUnit = NonNullable<ReplayOptions["timeUnit"]>;

const UNITS: Readonly<Record<TimeUnit, { seconds: number; heading: RegExp }>> = {
  ns: { seconds: 1e-9, heading: /\b(?:ns|nano(?:second)?s?)\b/i },
  us: { seconds: 1e-6, heading: /\b(?:us|micro(?:second)?s?)\b/i },
  ms: { seconds: 1e-3, heading: /\b(?:ms|milli(?:second)?s?)\b/i },
  s: { seconds: 1, heading: /\b(?:s|secs?|seconds?)\b/i },
  min: { seconds: 60, heading: /\b(?:mins?|minutes?)\b/i },
  h: { seconds: 3600, heading: /\b(?:h|hours?)\b/i },
  d: { seconds: DAY_SECONDS, heading: /\bdays?\b/i },
};
const UNIT_NAMES = Object.keys(UNITS) as TimeUnit[];

/** The years 2000 to 2100, in epoch seconds and in a spreadsheet's days since 1900. */
const EPOCH_RANGE = [946_684_800, 4_102_444_800];
const SPREADSHEET_RANGE = [36_526, 73_051];

/** So that `time_ms` and `timeMs` hold the word "ms". */
export function wordsOf(heading: string): string {
  return heading.replace(/_/g, " ").replace(/([a-z])([A-Z])/g, "$1 $2");
}

export function unitOfEpoch(time: number): TimeUnit | undefined {
  const within = (seconds: number): boolean => seconds >= EPOCH_RANGE[0] && seconds < EPOCH_RANGE[1];
  return (["s", "ms", "us", "ns"] as const).find((unit) => within(time * UNITS[unit].seconds));
}

function unitOfHeading(heading: string): TimeUnit | undefined {
  return UNIT_NAMES.find((unit) => UNITS[unit].heading.test(wordsOf(heading)));
}

export function isTimeHeading(heading: string): boolean {
  const words = wordsOf(heading);
  if (/\/|\bper\b/i.test(words)) return false;
  return /^t$|\b(?:time|timestamp|date|datetime|ts|epoch|elapsed|offset)\b/i.test(words) || !!unitOfHeading(heading);
}

function evidentUnit(
  times: readonly number[],
  heading: string,
  locate: (index: number) => Location,
): TimeUnit | undefined {
  const epoch = unitOfEpoch(times[0]);
  const odd = times.findIndex((time) => unitOfEpoch(time) !== epoch);
  if (odd !== -1) {
    throw InputError.at(locate(odd), `the time ${times[odd]} is not in the same unit as the first, ${times[0]}`);
  }
  const stated = epoch ?? unitOfHeading(heading);
  if (stated) return stated;
  const likeDays = times.every((time) => time >= SPREADSHEET_RANGE[0] && time < SPREADSHEET_RANGE[1]);
  if (likeDays && Math.abs(times[1] - times[0]) < 1 && times.some((time) => !Number.isInteger(time * 1000))) return "d";
  if (!likeDays && times[0] < 1e7) return undefined;
  const advice = `Add timeUnit to this traffic in the scenario: one of ${UNIT_NAMES.join(", ")}`;
  throw InputError.at(locate(0), `the time ${times[0]} does not show its unit. ${advice}`);
}

/** Times that are plain numbers, as seconds from the first. */
export function secondsOfNumbers(
  times: readonly number[],
  heading: string,
  given: TimeUnit | undefined,
  locate: (index: number) => Location,
): { seconds: number[]; assumptions: string[] } {
  const known = given ?? evidentUnit(times, heading, locate);
  const unit = known ?? "s";
  const seconds = times.map((time) => (time - times[0]) * UNITS[unit].seconds);
  return {
    // A spreadsheet's fraction of a day is cut off after a few digits.
    seconds: unit === "d" ? seconds.map(Math.round) : seconds,
    assumptions: known ? [] : ["its times are taken as seconds. Say so with timeUnit: s, or give another unit"],
  };
}
