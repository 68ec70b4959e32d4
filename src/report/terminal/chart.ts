import asciichart from "asciichart";
import { highest } from "../../metrics/arithmetic.js";
import type { Span } from "../../metrics/run.js";
import { formatCount } from "../format.js";
import type { Terminal } from "./text.js";

const LABEL_WIDTH = 8;
/** The label, then asciichart's gap and axis. */
const MARGIN = LABEL_WIDTH + 2;

/** How many values a chart shows side by side. */
export function plotWidth({ columns }: Terminal): number {
  return columns - MARGIN - 1;
}

/** Stretches or squeezes a series to `width` values, each the highest of those that it stands for. */
export function resample(series: readonly (number | null)[], width: number): number[] {
  return Array.from({ length: width }, (_, column) => {
    const from = Math.floor((column * series.length) / width);
    const until = Math.max(from + 1, Math.floor(((column + 1) * series.length) / width));
    return highest(series.slice(from, until)) ?? 0;
  });
}

export interface ChartOptions {
  /** Rows above the one for zero. */
  readonly height?: number;
  /** The top of the scale, to share one among charts; the series' own peak if left out. */
  readonly top?: number;
  /** Gives low values more of the rows. Say so in the title. */
  readonly squareRoot?: boolean;
  readonly format?: (value: number) => string;
  readonly paint?: (text: string) => string;
}

/** One curve from zero up, as wide as the terminal. Null counts as zero. */
export function chart(series: readonly (number | null)[], terminal: Terminal, options: ChartOptions = {}): string {
  const { height = 6, squareRoot = false, format = formatBrief, paint = String } = options;
  const values = resample(series, plotWidth(terminal));
  const top = Math.max(options.top ?? 0, ...values) || 1;
  const power = squareRoot ? 0.5 : 1;
  // In rows, so that rounding cannot add one. The first value is repeated since it is drawn on the axis alone.
  const rows = [values[0], ...values].map((value) => (Math.max(0, value) / top) ** power * height);
  const label = (row: number): string => ((2 * row) % height === 0 ? format(top * (row / height) ** (1 / power)) : "");
  const plot = asciichart.plot(rows, {
    min: 0,
    max: height,
    height,
    format: (row) => label(row).padStart(LABEL_WIDTH),
  });
  return plot.replace(/^(.*?[┤┼])(.*?) *$/gm, (_, axis, curve) => terminal.colors.dim(axis) + (curve && paint(curve)));
}

/** Whether a brief spike would flatten the rest of these curves on a linear scale, though there is more to see. */
export function isSpiky(curves: readonly (readonly (number | null)[])[], terminal: Terminal): boolean {
  const values = curves.flatMap((series) => resample(series, plotWidth(terminal))).sort((a, b) => b - a);
  const high = values[Math.floor(values.length / 10)];
  return high < values[0] / 6 && high > values[0] / 100;
}

/** At most seven characters, for an axis. */
function formatBrief(value: number): string {
  if (value >= 1e9) return `${formatCount(value / 1e9)}G`;
  return value >= 1e6 ? `${formatCount(value / 1e6)}M` : formatCount(value);
}

const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14_400, 21_600, 43_200, 86_400];
const LEAST_TICK_COLUMNS = 9;

/** The two lines under charts that cover `seconds`: ticks at round times, and their labels. */
export function timeAxis(seconds: number, terminal: Terminal): string {
  const width = plotWidth(terminal);
  const least = (seconds * LEAST_TICK_COLUMNS) / width;
  const round = least < 0.5 ? undefined : TICK_SECONDS.find((step) => step >= least);
  const days = 86_400 * Math.ceil(least / 86_400);
  const step = round ?? (least < 0.5 ? 10 ** Math.ceil(Math.log10(least * 2)) / 2 : days);
  const units = [
    ["d", 86_400],
    ["h", 3600],
    ["m", 60],
    ["s", 1],
  ] as const;
  const [unit, unitSeconds] = units.find(([, size]) => step % size === 0) ?? ["ms", 0.001];
  let [ticks, labels] = ["└", "0"];
  for (let index = 1; index * step <= seconds * (1 + 1e-9); index++) {
    const column = Math.min(width, Math.round((index * step * width) / seconds));
    const label = `${formatCount((index * step) / unitSeconds)}${unit}`;
    ticks = `${ticks.padEnd(column, "─")}┬`;
    labels = labels.padEnd(Math.min(column - Math.floor((label.length - 1) / 2), width + 2 - label.length)) + label;
  }
  const indent = " ".repeat(MARGIN - 1);
  return [ticks.padEnd(width + 1, "─"), labels].map((line) => indent + terminal.colors.dim(line)).join("\n");
}

/** A line under a chart that shades the columns which `spans` touch. */
export function spanStrip(
  label: string,
  spans: readonly Span[],
  seconds: number,
  terminal: Terminal,
  paint: (text: string) => string,
): string {
  const width = plotWidth(terminal);
  const cells: string[] = Array(width).fill(" ");
  for (const { from, until } of spans) {
    const first = Math.floor((from / seconds) * width);
    cells.fill("▒", first, Math.max(first + 1, Math.round((until / seconds) * width)));
  }
  return `${terminal.colors.dim(label.padStart(LABEL_WIDTH))}  ${paint(cells.join("").trimEnd())}`;
}
