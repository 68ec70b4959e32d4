import { parseNumber, UnitError } from "../../fields/units.js";
import { commonUnit, parseEnds, parseQuantity, type Quantity, toDigits, writeQuantity } from "../quantity.js";

export const MOST_POINTS = 100_000;
const STEPS_BY_DEFAULT = 10;
const LEAST_DIGITS = 4;

const RANGE = /^(?<from>[^:]*?)\.\.(?<to>[^:]*)(?::(?<spacing>.*))?$/;
const SPACING = /^\s*(?:(?<word>step|count|log)\s*=)?(?<amount>.*)$/;
const HOW = "Write a range as FROM..TO, FROM..TO:STEP, FROM..TO:count=N or FROM..TO:log=N";

export interface Range {
  readonly values: readonly Quantity[];
  readonly logarithmic: boolean;
}

/**
 * The values of a range, or undefined if the text is not meant as one. Throws a UnitError.
 * `isWhole` tells whether the setting takes whole numbers only, given two whole numbers that it might take.
 */
export function expandRange(text: string, isWhole: (from: number, to: number) => boolean): Range | undefined {
  const parts = RANGE.exec(text)?.groups;
  if (!parts || !/^\s*(?:-?\.?\d|$)/.test(parts.from) || parts.to.startsWith("/")) return undefined;
  if (parts.from.trim() === "" || parts.to.trim() === "") throw new UnitError(`${text} lacks an end. ${HOW}`);
  if (parts.to.startsWith(".")) throw new UnitError(`${text} has three dots. ${HOW}`);
  const { from, to, unit } = parseEnds(parts.from, parts.to);
  const whole = unit === "number" && Number.isInteger(from) && Number.isInteger(to) && isWhole(from, to);

  const { word = "step", amount = "" } = SPACING.exec(parts.spacing ?? "")?.groups ?? {};
  let values: number[];
  if (parts.spacing === undefined) values = roundSteps(from, to, whole);
  else if (word === "step") values = steps(from, to, stepOf(amount, { value: to, unit }));
  else values = spread(from, to, countOf(amount), word === "log").map((value) => (whole ? Math.round(value) : value));
  return { values: [...new Set(values)].map((value) => ({ value, unit })), logarithmic: word === "log" };
}

function stepOf(text: string, end: Quantity): number {
  if (!/^\s*-?\.?\d/.test(text)) throw new UnitError(`"${text}" is not a step. ${HOW}`);
  const step = parseQuantity(text);
  if (step.unit === "number" && end.unit !== "number" && (end.unit !== "share" || step.value >= 1)) {
    const example = writeQuantity({ value: end.value / STEPS_BY_DEFAULT, unit: end.unit });
    throw new UnitError(`the step ${text} needs a unit, as in :${example}. For that many values write :count=${text}`);
  }
  if (!commonUnit([end, step])) throw new UnitError(`the step ${text} is not in the unit of the range`);
  if (step.value === 0) throw new UnitError("the step must be more than 0");
  return step.value;
}

function countOf(text: string): number {
  const count = parseNumber(text);
  if (!Number.isInteger(count) || count < 2) throw new UnitError(`a range needs 2 or more values, not ${text}`);
  return withinLimit(count);
}

function withinLimit(count: number): number {
  if (count <= MOST_POINTS) return count;
  throw new UnitError(`${count} values are past the limit of ${MOST_POINTS} points. Use a wider step or fewer values`);
}

function steps(from: number, to: number, step: number): number[] {
  const length = withinLimit(Math.floor(toDigits((to - from) / step, 10)) + 1);
  if (length === 1) throw new UnitError("the step is wider than the range");
  return Array.from({ length }, (_, index) => toDigits(from + index * step));
}

/** Both ends, and about ten round values between them. */
function roundSteps(from: number, to: number, whole: boolean): number[] {
  const least = toDigits(Math.max((to - from) / STEPS_BY_DEFAULT, whole ? 1 : 0));
  const decade = Number(`1e${least.toExponential().split("e")[1]}`);
  const step = decade * ([1, 2, 5].find((factor) => toDigits(factor * decade) >= least) ?? 10);
  const values = [from];
  for (let index = Math.floor(from / step); toDigits(index * step) < to; index++) {
    if (toDigits(index * step) > from) values.push(toDigits(index * step));
  }
  return [...values, to];
}

/** `count` values from one end to the other, at equal distances or in equal ratios. */
export function spread(from: number, to: number, count: number, logarithmic: boolean): number[] {
  if (logarithmic && from === 0) throw new UnitError("a logarithmic range cannot start at 0");
  // Enough digits to keep neighbours apart, and too few for the last bit of a power to matter.
  const gap = logarithmic ? Math.log(to / from) / count : (to - from) / to / count;
  const digits = Math.min(12, Math.max(LEAST_DIGITS, 2 + Math.ceil(-Math.log10(gap))));
  return Array.from({ length: count }, (_, index) => {
    if (index === 0 || index === count - 1) return index === 0 ? from : to;
    const share = index / (count - 1);
    return toDigits(logarithmic ? from * (to / from) ** share : from + (to - from) * share, digits);
  });
}
