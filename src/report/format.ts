// No Intl here: starting it takes longer than most runs.
import { describeMetric, type MetricUnit } from "../metrics/catalogue.js";

export const UNDEFINED_VALUE = "n/a";

/** Whole with thousands separators from 100 up, and three significant digits below. */
export function formatCount(value: number): string {
  const size = Math.abs(value);
  if (size < 100) return String(Number(value.toPrecision(3)));
  return size < 1e21 ? String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ",") : value.toPrecision(3);
}

export function formatSeconds(seconds: number): string {
  const size = Math.abs(seconds);
  if (size > 0 && size < 1) return `${formatCount(seconds * 1000)} ms`;
  if (size < 3600) return `${formatCount(seconds)} s`;
  return size < 3 * 3600 ? `${formatCount(seconds / 60)} min` : `${formatCount(seconds / 3600)} h`;
}

/** Only all and none read as 100% and 0%: nearer either, it shows more digits. */
export function formatShare(share: number): string {
  const percent = share * 100;
  const gap = Math.min(Math.abs(percent), Math.abs(100 - percent));
  const decimals = gap === 0 ? 0 : Math.min(8, Math.max(1, -Math.floor(Math.log10(gap) + 1e-9)));
  return `${Number(percent.toFixed(decimals))}%`;
}

function formatMoney(amount: number): string {
  const size = Math.abs(amount);
  const small = size > 0 && size < 0.1;
  const digits = small ? size.toFixed(Math.min(20, 2 - Math.floor(Math.log10(size)))) : size.toFixed(2);
  return `${amount < 0 ? "-" : ""}$${size >= 1000 ? formatCount(size) : digits}`;
}

function formatBytes(bytes: number): string {
  const units = ["B", "KB", "MB", "GB", "TB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, Math.abs(bytes))) / 10));
  return `${formatCount(bytes / 1024 ** power)} ${units[power]}`;
}

const FORMATS: Readonly<Record<MetricUnit, (value: number) => string>> = {
  count: formatCount,
  share: formatShare,
  ratio: (value) => `${formatCount(value)}x`,
  seconds: formatSeconds,
  rate: (value) => `${formatCount(value)}/s`,
  money: formatMoney,
  bytes: formatBytes,
  // A mean over seeds can fall between the two.
  flag: (value) => (value === 1 ? "yes" : value === 0 ? "no" : formatShare(value)),
  index: String,
};

export function formatValue(unit: MetricUnit, value: number | null | undefined): string {
  return value === null || value === undefined ? UNDEFINED_VALUE : FORMATS[unit](value);
}

export function formatMetric(name: string, value: number | null | undefined): string {
  return formatValue(describeMetric(name)?.unit ?? "count", value);
}

// biome-ignore format: one kind of unit to a line
const SHOWN_PER_BASE_UNIT: Readonly<Record<string, number>> = {
  "%": 100,
  ms: 1000, min: 1 / 60, h: 1 / 3600,
  KB: 2 ** -10, MB: 2 ** -20, GB: 2 ** -30, TB: 2 ** -40,
};

/** "177 ±2.5 s": the half-width goes in the value's own unit, and is rounded up so that it never overstates precision. */
export function formatWithMargin(unit: MetricUnit, value: number, halfWidth: number): string {
  const text = unit === "flag" ? formatShare(value) : formatValue(unit, value);
  const [, digits, suffix] = /^(-?\$?[\d,.]+)(.*)$/.exec(text) as RegExpExecArray;
  const shown = Number(digits.replace(/[$,]/g, ""));
  const margin = halfWidth * (SHOWN_PER_BASE_UNIT[suffix.trim()] ?? 1);
  // As fine as the value's third digit, or a tenth of that if the margin would otherwise show as one step.
  const step = Math.min(1, 10 ** (Math.floor(Math.log10(Math.abs(shown) || margin)) - 2));
  const fine = margin < 10 * step && step >= 0.1 ? step / 10 : step;
  const decimals = Math.min(20, Math.max(0, -Math.round(Math.log10(fine))));
  const rounded = Math.ceil(margin / fine - 1e-9) * fine;
  return `${digits} ±${rounded >= 100 ? formatCount(rounded) : rounded.toFixed(decimals)}${suffix}`;
}

/** "1 seed", "1,200 seeds". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** "a", "a and b", "a, b and c", or well past `most` items "a, b, c and 7 more". */
export function listOf(items: readonly string[], most = 3): string {
  const shown = items.length > most + 1 ? [...items.slice(0, most), `${formatCount(items.length - most)} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join("");
}

/** "seed 7" or "seeds 1 to 10". */
export function formatSeeds(seeds: readonly number[]): string {
  return seeds.length === 1 ? `seed ${seeds[0]}` : `seeds ${seeds[0]} to ${seeds.at(-1)}`;
}

const STEERING_MARK = /[^\P{Cc}\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Writes control and direction characters, apart from line feeds, as the escapes that JSON has for them. */
export function spellOutControls(text: string): string {
  return text.replace(STEERING_MARK, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** One line that a terminal cannot take for commands: control and direction characters are spelt out. */
export function safeText(text: string): string {
  return spellOutControls(text.replace(/[\t\n\r\u2028\u2029]+/g, " "));
}
