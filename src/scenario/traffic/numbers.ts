import type { ReplayOptions } from "../../model/traffic/replay.js";
import type { Reading } from "./readings.js";

const NOTHING = /^(?:|-|–|null|nan|undefined|none|#?n\/?a|no data)$/i;
// Grafana's formatted values, such as "1.25 K req/s".
const FORMATTED =
  /^\+?([\d.,](?:[\d.,'’\s]{0,40}\d)?(?:[eE][+-]?\d+)?)\s?(K|k|Mil|M)?\s?([a-z]{0,10}\s?\/\s?[a-z]{1,6}|[rq]p[sm]|reqp[sm]|ops)?$/;
const FACTORS: Readonly<Record<string, number>> = { K: 1e3, k: 1e3, M: 1e6, Mil: 1e6 };
const MARKS = {
  point: { form: /^(?:\d*|[1-9]\d{0,2}(?:[,'’\s]\d{2,3})*[,'’\s]\d{3})(?:\.\d+)?(?:e[+-]?\d+)?$/i, groups: /[,'’\s]/g },
  comma: { form: /^(?:\d*|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,\d+)?(?:e[+-]?\d+)?$/i, groups: /[.'’\s]/g },
};

export function isBlank(cell: string): boolean {
  return NOTHING.test(cell);
}

/** The unit that follows the number in a cell, such as `req/s`; empty if none does. */
export function unitOf(cell: string): string {
  return FORMATTED.exec(cell)?.[3] ?? "";
}

function readNumber(cell: string, mark: keyof typeof MARKS): number | undefined {
  if (/^\d{1,20}$/.test(cell)) return Number(cell);
  const [, digits, factor] = FORMATTED.exec(cell) ?? [];
  if (digits === undefined || !MARKS[mark].form.test(digits)) return undefined;
  const value = Number(digits.replace(MARKS[mark].groups, "").replace(",", ".")) * (FACTORS[factor] ?? 1);
  return Number.isFinite(value) ? value : undefined;
}

export function isNumber(cell: string): boolean {
  return (readNumber(cell, "point") ?? readNumber(cell, "comma")) !== undefined;
}

/** Blank cells read as NaN. */
export function numberReadings(decimal: ReplayOptions["decimal"]): Reading[] {
  return (decimal ? [decimal] : (["point", "comma"] as const)).map((mark) => ({
    option: `decimal: ${mark}`,
    read: (cell) => readNumber(cell, mark) ?? (isBlank(cell) ? Number.NaN : undefined),
  }));
}
