import {
  parseDuration,
  parseNumber,
  parseRate,
  parseRatio,
  parseSize,
  UnitError,
  writeDuration,
} from "../fields/units.js";
import { SECOND } from "../kernel/time.js";

export type QuantityUnit = "seconds" | "rate" | "share" | "bytes" | "number";

/** A setting's value in base units: seconds, a second, a share of 1, bytes or a plain number. */
export interface Quantity {
  readonly value: number;
  readonly unit: QuantityUnit;
}

/** Reads a value whose unit is known only from how it is written. Throws a UnitError. */
export function parseQuantity(text: string): Quantity {
  const plain = text.trim().toLowerCase();
  if (plain.endsWith("%")) return { value: parseRatio(text), unit: "share" };
  if (/\/|\bper\b|[rq]ps$/.test(plain)) return { value: parseRate(text), unit: "rate" };
  if (/(?:b|bytes?)$/.test(plain)) return { value: parseSize(text), unit: "bytes" };
  if (/\d.*[a-zµμ]$/.test(plain)) return { value: parseDuration(text) / SECOND, unit: "seconds" };
  return { value: parseNumber(text), unit: "number" };
}

/** Undefined for a word, a mapping or anything else that is not an amount. */
export function asQuantity(written: unknown): Quantity | undefined {
  if (typeof written !== "string" && typeof written !== "number") return undefined;
  try {
    return parseQuantity(String(written));
  } catch (error) {
    if (error instanceof UnitError) return undefined;
    throw error;
  }
}

/** The unit that all have, if they have one. A share may be a plain number beside one with a percent sign. */
export function commonUnit(quantities: readonly Quantity[]): QuantityUnit | undefined {
  const units = new Set(quantities.map(({ unit }) => unit));
  if (units.has("share") && quantities.every(({ unit, value }) => unit !== "number" || value <= 1)) {
    units.delete("number");
  }
  return units.size === 1 ? [...units][0] : undefined;
}

/** The two ends of a range. Throws a UnitError unless they have one unit and the second is the higher. */
export function parseEnds(fromText: string, toText: string): { from: number; to: number; unit: QuantityUnit } {
  const [from, to] = [parseQuantity(fromText), parseQuantity(toText)];
  const unit = commonUnit([from, to]);
  if (!unit) throw new UnitError(`${fromText} and ${toText} are not in the same unit`);
  if (to.value <= from.value) throw new UnitError(`the range is empty: ${toText} is not above ${fromText}`);
  return { from: from.value, to: to.value, unit };
}

/** Rounds away what binary fractions leave behind, or more. */
export function toDigits(value: number, digits = 12): number {
  return Number(value.toPrecision(digits));
}

/** As a scenario file would have it. */
export function writeQuantity({ value, unit }: Quantity): string {
  if (unit === "seconds") return writeDuration(Math.round(value * SECOND));
  if (unit === "share") return `${toDigits(value * 100)}%`;
  return `${toDigits(value)}${{ rate: "/s", bytes: "B", number: "" }[unit]}`;
}

/** The value for an override: plain numbers stay numbers. */
export function settingOf(quantity: Quantity): string | number {
  return quantity.unit === "number" ? toDigits(quantity.value) : writeQuantity(quantity);
}
