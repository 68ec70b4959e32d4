import { DAY, HOUR, MILLISECOND, MINUTE, type Micros, SECOND } from "../kernel/time.js";

/** Text that is not the quantity it should be. The message says how to write it. */
export class UnitError extends Error {}

function unitTable(sizes: readonly (readonly [string, number])[]): ReadonlyMap<string, number> {
  return new Map(sizes.flatMap(([names, size]) => names.split(" ").map((name) => [name, size] as const)));
}

const TIME_UNITS = unitTable([
  ["us µs μs", 1],
  ["ms msec millisecond milliseconds", MILLISECOND],
  ["s sec secs second seconds", SECOND],
  ["m min mins minute minutes", MINUTE],
  ["h hr hrs hour hours", HOUR],
  ["d day days", DAY],
]);

// Powers of 1,024 under either name, as cloud bills count them: a 512MB function is half a GB.
export const GIGABYTE = 2 ** 30;
const SIZE_UNITS = unitTable([
  ["b byte bytes", 1],
  ["kb kib", 2 ** 10],
  ["mb mib", 2 ** 20],
  ["gb gib", GIGABYTE],
  ["tb tib", 2 ** 40],
]);

const LONGEST_TEXT = 100;
/** Small enough to stay finite when multiplied by any unit. */
const LARGEST_NUMBER = 1e30;
const NUMBER = String.raw`[\d.][\d.,_]*(?:e[+-]?\d+)?`;
const PLAIN_NUMBER = /^(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/;
const GROUPED_NUMBER = /^[1-9]\d{0,2}(?:[,_]\d{3})+(?:\.\d+)?$/;
const TIME_PART = new RegExp(String.raw`(${NUMBER})\s*([a-zµμ]+)\s*`, "gy");
const RATE = new RegExp(String.raw`^(${NUMBER})\s*(k?)\s*(?:req|requests)?\s*(?:(?:/|per\s)\s*(.+)|([rq]ps))$`);
const SIZE = new RegExp(String.raw`^(${NUMBER})\s*([a-z]+)$`);

function tidy(input: string | number): string {
  const text = String(input).trim().toLowerCase();
  if (text.length > LONGEST_TEXT) throw new UnitError(`a value of ${text.length} characters is too long`);
  if (/^[-−]/.test(text)) throw new UnitError(`${text} is negative`);
  if (/^(?:infinity|nan)$/.test(text)) throw new UnitError(`${input} is not a finite number`);
  return text;
}

/** A number that is not negative, with or without thousands separators. */
export function parseNumber(input: string | number): number {
  const text = tidy(input);
  if (!PLAIN_NUMBER.test(text) && !GROUPED_NUMBER.test(text)) {
    const hint = /^\d+,\d+$/.test(text) ? `; write decimals with a point, as ${text.replace(",", ".")}` : "";
    throw new UnitError(`"${input}" is not a number${hint}`);
  }
  const value = Number(text.replace(/[,_]/g, ""));
  if (value > LARGEST_NUMBER) throw new UnitError(`${input} is too large`);
  return value;
}

function requireUnit(text: string, examples: string): void {
  if (PLAIN_NUMBER.test(text)) throw new UnitError(`${text} needs a unit, such as ${examples}`);
}

/** `250ms`, `1.5 s`, `1m30s`. */
export function parseDuration(input: string | number): Micros {
  const text = tidy(input);
  requireUnit(text, `${text}ms or ${text}s`);
  const parts = [...text.matchAll(TIME_PART)];
  const whole = parts.length > 0 && parts.map(([part]) => part).join("") === text;
  if (!whole || parts.some(([, , unit]) => !TIME_UNITS.has(unit))) {
    throw new UnitError(`"${input}" is not a duration; write it like 250ms, 1.5s, 1m30s or 2h`);
  }
  let exactUs = 0;
  for (const [, amount, unit] of parts) {
    const unitUs = TIME_UNITS.get(unit) as number;
    // 1,500ms is plainly 1.5 s, but half the world reads 1,500s as 1.5 s too.
    if (unitUs >= SECOND && /^\d+,\d{3}$/.test(amount)) {
      throw new UnitError(
        `"${input}" is ambiguous; write ${amount.replace(",", "")}${unit} or ${amount.replace(",", ".")}${unit}`,
      );
    }
    exactUs += parseNumber(amount) * unitUs;
  }
  if (exactUs > 0 && exactUs < 1) throw new UnitError(`${input} is below the clock's resolution of 1us`);
  if (exactUs > 3650 * DAY) throw new UnitError(`${input} is longer than the limit of 3650d`);
  return Math.round(exactUs);
}

/** `500/s`, `30/min`, `1,000 per second`, `5/10s`, `2k rps`; as a number a second. */
export function parseRate(input: string | number): number {
  const text = tidy(input);
  requireUnit(text, `${text}/s or ${text}/min`);
  const [, amount, thousands, period = "s"] = RATE.exec(text) ?? [];
  const periodUs = /^\d/.test(period) ? parseDuration(period) : TIME_UNITS.get(period);
  if (amount === undefined || !periodUs) throw new UnitError(`"${input}" is not a rate; write it like 500/s or 30/min`);
  return parseNumber(amount) * (thousands ? 1000 : 1) * (SECOND / periodUs);
}

/** `10%` or `0.1`; may exceed 1. */
export function parseRatio(input: string | number): number {
  const text = tidy(input);
  // Through text, so that 99.9% is the same number as 0.999.
  return text.endsWith("%") ? Number((parseNumber(text.slice(0, -1)) / 100).toPrecision(15)) : parseNumber(text);
}

/** `10%` or `0.1`; at most 1. */
export function parseShare(input: string | number): number {
  const share = parseRatio(input);
  if (share <= 1) return share;
  const hint = String(input).includes("%") || share > 100 ? "" : `; for ${share} percent write ${share}%`;
  throw new UnitError(`${input} is more than 100%${hint}`);
}

/** `2KB` or `512MiB`; as bytes. */
export function parseSize(input: string | number): number {
  const text = tidy(input);
  requireUnit(text, `${text}B or ${text}KB`);
  const [, amount, unit] = SIZE.exec(text) ?? [];
  const unitBytes = SIZE_UNITS.get(unit);
  if (unitBytes === undefined) throw new UnitError(`"${input}" is not a size; write it like 500B, 2KB or 512MiB`);
  return parseNumber(amount) * unitBytes;
}

/** The exact text for a duration, in the largest unit that suits it; `parseDuration` reads it back. */
export function writeDuration(us: Micros): string {
  if (us === Infinity) return "none";
  const wholeUnits = [
    ["d", DAY],
    ["h", HOUR],
    ["m", MINUTE],
  ] as const;
  for (const [unit, unitUs] of wholeUnits) if (us >= unitUs && us % unitUs === 0) return `${us / unitUs}${unit}`;
  return us >= SECOND || us === 0 ? `${us / SECOND}s` : `${us / MILLISECOND}ms`;
}
