import { describeMetric } from "../metrics/catalogue.js";
import type { Ending, Metrics, Run } from "../metrics/run.js";
import { canBeNegative } from "../scenario/expectation.js";
import { estimate, type Interval } from "./statistics.js";

/** One scenario over its seeds. */
export interface Summary {
  readonly seeds: readonly number[];
  /** Means over the seeds in which each metric is defined; null where it is defined in none. */
  readonly metrics: Metrics;
  /** 95% intervals of those means, for the metrics that are defined in at least two seeds. */
  readonly intervals: Readonly<Record<string, Interval>>;
  /** For the metrics that only some seeds define: how many do. Their means speak for those seeds alone. */
  readonly partial: Readonly<Record<string, number>>;
  /** Metrics that the end of the run cut short in any seed: the true mean is at least the one given. */
  readonly lowerBounds: readonly string[];
  /** How many seeds ended in each way. */
  readonly endings: Readonly<Record<Ending, number>>;
  /** Each seed's own result, without time series. */
  readonly runs: readonly Run[];
}

/** A summary's figures, without the runs behind them. */
export type Figures = Omit<Summary, "seeds" | "runs">;

export function valuesOf(runs: readonly Pick<Run, "metrics">[], metric: string): (number | null)[] {
  return runs.map(({ metrics }) => metrics[metric] ?? null);
}

export function withoutTimeline({ timeline: _, ...run }: Run): Run {
  return run;
}

/** The runs are all of one scenario. */
export function summarise(runs: readonly Run[]): Summary {
  return { seeds: runs.map(({ seed }) => seed), ...figuresOf(runs), runs: runs.map(withoutTimeline) };
}

export function figuresOf(runs: readonly Pick<Run, "metrics" | "lowerBounds" | "ending">[]): Figures {
  const metrics: Metrics = {};
  const intervals: Record<string, Interval> = {};
  const partial: Record<string, number> = {};
  for (const name of Object.keys(runs[0]?.metrics ?? {})) {
    const values = valuesOf(runs, name);
    const { mean, interval, defined } = estimate(values);
    const varies = interval !== null && interval[0] < interval[1];
    // The mean of instance 3 and instance 7 is not instance 5.
    const meaningless = varies && describeMetric(name)?.unit === "index";
    metrics[name] = meaningless ? null : mean;
    if (interval && !meaningless) intervals[name] = varies ? possiblePart(name, interval) : interval;
    if (defined > 0 && defined < runs.length) partial[name] = defined;
  }
  const endings = { recovered: 0, "fault-active": 0, draining: 0, stuck: 0, unjudged: 0 };
  for (const { ending } of runs) endings[ending]++;
  return {
    metrics,
    intervals,
    partial,
    lowerBounds: [...new Set(runs.flatMap(({ lowerBounds }) => lowerBounds))],
    endings,
  };
}

/** A share stays within 0 and 1, and most other metrics at or above 0. */
function possiblePart(name: string, [low, high]: Interval): Interval {
  const unit = describeMetric(name)?.unit;
  return [canBeNegative(name) ? low : Math.max(0, low), unit === "share" || unit === "flag" ? Math.min(1, high) : high];
}
