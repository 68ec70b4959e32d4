import { compact } from "../metrics/arithmetic.js";
import type { Timeline } from "../metrics/run.js";
import { mean } from "./statistics.js";

type Series = readonly (number | null)[];

/** The lowest, mean and highest value across seeds at each step; null where no seed has one. */
export interface Band {
  readonly low: Series;
  readonly mean: Series;
  readonly high: Series;
}

/** Time series cost time and memory, and a band changes little after this many. */
export const SEEDS_IN_BANDS = 20;

const TOTALS: Readonly<Record<string, RegExp>> = {
  attempts: /^services\.[^.]+\.(?:firstAttempts|retries)$/,
  queueDepth: /^services\.[^.]+\.queueDepth$/,
  backlog: /^queues\.[^.]+\.backlog$/,
};

/** The series that speak of the whole system, with `attempts`, `queueDepth` and `backlog` summed over its parts. */
export function overallSeries({ series }: Timeline): Record<string, Series> {
  const names = Object.keys(series);
  const overall = Object.fromEntries(
    Object.entries(series).filter(([name]) => !/^(?:clients|services|queues)\./.test(name)),
  );
  for (const [total, pattern] of Object.entries(TOTALS)) {
    const parts = names.filter((name) => pattern.test(name)).map((name) => series[name]);
    if (parts.length > 0) overall[total] = parts[0].map((_, i) => parts.reduce((sum, part) => sum + (part[i] ?? 0), 0));
  }
  return overall;
}

export function bandsOf(seeds: readonly Record<string, Series>[]): Record<string, Band> {
  const bands: Record<string, Band> = {};
  for (const [name, first] of Object.entries(seeds[0])) {
    const steps = first.map((_, i) => seeds.map((series) => series[name][i]).filter((value) => value !== null));
    const across = (fold: (values: number[]) => number): Series =>
      steps.map((values) => (values.length > 0 ? compact(fold(values)) : null));
    bands[name] = {
      low: across((values) => Math.min(...values)),
      mean: across(mean),
      high: across((values) => Math.max(...values)),
    };
  }
  return bands;
}
