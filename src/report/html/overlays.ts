import type { MetricUnit } from "../../metrics/catalogue.js";
import type { Span } from "../../metrics/run.js";
import { overallSeries, SEEDS_IN_BANDS } from "../../run/bands.js";
import type { Sample } from "../../run/sample.js";
import { hardestHit, ranked } from "../findings/finding.js";
import { formatMetric, formatSeconds, formatSeeds } from "../format.js";
import type { KeyMetric } from "../key-metrics.js";
import type { Content } from "../markup.js";
import { coarsen, extremeOf, type Keep } from "./downsample.js";
import type { Line, ScatterPoint, Values } from "./figure-data.js";
import { figure, unitOf } from "./figures.js";
import { hasSignal } from "./series-figures.js";

export type Labelled = Sample & { readonly label: string };

export interface Overlay {
  readonly title: string;
  readonly note: string;
  readonly unit: MetricUnit;
  readonly keep: Keep;
  /** One of the whole system's series, which have bands, or any series of the first seed. */
  readonly series: string;
}

/** For all the lines of one chart together. */
const MOST_POINTS = 3600;
const STRIP_COLUMNS = 240;
const MOST_SEEDS_PLOTTED = 100;

// biome-ignore format: a table reads best a row to a line
export const WHOLE_SYSTEM: readonly Overlay[] = [
  { title: "Load", note: "attempts a second, at all services", unit: "rate", keep: "peaks", series: "attempts" },
  { title: "Goodput", note: "operations succeeding a second", unit: "rate", keep: "dips", series: "goodput" },
  { title: "Latency", note: "p99 of operations that succeeded", unit: "seconds", keep: "peaks", series: "latency.p99" },
  { title: "Queue depth", note: "requests waiting, at all services", unit: "count", keep: "peaks", series: "queueDepth" },
  { title: "Backlog", note: "messages, in all queues", unit: "count", keep: "peaks", series: "backlog" },
  { title: "Logs", note: "lines a second", unit: "rate", keep: "peaks", series: "logs.lines" },
  { title: "Cost", note: "a second", unit: "money", keep: "peaks", series: "cost" },
];

/** Of the one service that matters most, in the first seed. */
export function serviceOverlays(sample: Sample): Overlay[] {
  const { timeline, seeds } = sample;
  const [busiest, [slowest]] = [hardestHit(sample), ranked(sample, "services", "downtime")];
  const peak: Overlay = {
    title: "Peak load",
    note: `at ${busiest}, in its busiest ${formatSeconds(timeline.binSeconds)} of each step, in seed ${seeds[0]}`,
    unit: "rate",
    keep: "peaks",
    series: `services.${busiest}.peakRate`,
  };
  const series = `services.${slowest}.recoveryProgress`;
  const recovery: Overlay = {
    title: "Recovery progress",
    note: `of ${slowest}, in seed ${seeds[0]}`,
    unit: "share",
    keep: "dips",
    series,
  };
  return timeline.stepSeconds > timeline.binSeconds ? [peak, recovery] : [recovery];
}

/** A line for each sample, on steps long enough for all. */
export function overlayFigure(samples: readonly Labelled[], { title, note, unit, keep, series }: Overlay): Content {
  const longest = Math.max(...samples.map(({ scenario }) => scenario.durationSeconds));
  const coarsest = Math.max(...samples.map(({ timeline }) => timeline.stepSeconds));
  const stepSeconds = coarsest * Math.ceil(((longest / coarsest) * samples.length) / MOST_POINTS);
  const lines = samples.flatMap(({ label, timeline, bands }, pen): Line[] => {
    const fit = (values: Values, kept: Keep): Values => coarsen(values, stepSeconds / timeline.stepSeconds, kept);
    const band = bands[series];
    if (band)
      return [{ label, pen, values: fit(band.mean, keep), band: [fit(band.low, "dips"), fit(band.high, "peaks")] }];
    const values = timeline.series[series] ?? overallSeries(timeline)[series];
    return values ? [{ label, pen, values: fit(values, keep) }] : [];
  });
  return (
    lines.some(({ values }) => hasSignal(values)) && figure(title, note, { kind: "time", stepSeconds, unit, lines })
  );
}

export function describeBands(seeds: readonly number[]): string {
  if (seeds.length === 1) return `Each line is ${formatSeeds(seeds)}.`;
  return `A line is the mean of ${formatSeeds(seeds.slice(0, SEEDS_IN_BANDS))}, and its band runs from their lowest to their highest.`;
}

/** For each sample, the share of its seeds in which users were down at each time. */
export function downtimeStrip(samples: readonly Labelled[]): Content {
  const longest = Math.max(...samples.map(({ scenario }) => scenario.durationSeconds));
  // Downtime is judged in whole seconds.
  const stepSeconds = Math.ceil(longest / STRIP_COLUMNS);
  const columnsIn = ({ from, until }: Span): number[] => {
    const first = Math.floor(from / stepSeconds);
    return Array.from({ length: Math.ceil(until / stepSeconds) - first }, (_, offset) => first + offset);
  };
  const cells = samples.map(({ runs, scenario }) => {
    const judged = runs.filter(({ ending }) => ending !== "unjudged");
    const down = new Array<number>(Math.ceil(scenario.durationSeconds / stepSeconds)).fill(0);
    for (const { downtime } of judged) for (const column of new Set(downtime.flatMap(columnsIn))) down[column]++;
    return down.map((seeds) => (judged.length > 0 ? seeds / judged.length : null));
  });
  const rows = { label: "", names: samples.map(({ label }) => label) };
  const note = `share of seeds in which they were, at some point in each ${formatSeconds(stepSeconds)}`;
  return (
    cells.some((row) => extremeOf(row, "peaks")) &&
    figure("Users down", note, { kind: "heat", columns: { stepSeconds }, rows, unit: "share", cells })
  );
}

/** A point for each seed, so that a split between collapse and recovery is not lost in a mean. */
export function seedSpread(samples: readonly Labelled[], { name, label }: KeyMetric): Content {
  const [whole, cutShort]: ScatterPoint[][] = [[], []];
  for (const [row, sample] of samples.entries()) {
    const runs = sample.runs.slice(0, MOST_SEEDS_PLOTTED);
    for (const [index, { seed, metrics, lowerBounds }] of runs.entries()) {
      const [x, atLeast] = [metrics[name], lowerBounds.includes(name)];
      if (typeof x !== "number") continue;
      // Seeds are spread over their row's height, so that equal values can be counted.
      const y = Number((row + ((index + 0.5) / runs.length - 0.5) * 0.6).toFixed(3));
      const detail = `${sample.label}, seed ${seed}: ${atLeast ? "at least " : ""}${formatMetric(name, x)}`;
      (atLeast ? cutShort : whole).push({ x, y, detail });
    }
  }
  const groups = [
    { label: "One seed", pen: 0, points: whole },
    { label: "At least this: cut short by the end of the run", pen: 1, points: cutShort },
  ].filter(({ points }) => points.length > 0);
  const y = { label: "", unit: "index", names: samples.map((sample) => sample.label) } as const;
  const note = formatSeeds(samples[0].seeds.slice(0, MOST_SEEDS_PLOTTED));
  return (
    groups.length > 0 &&
    figure(`Each seed's ${label}`, note, { kind: "scatter", x: { label, unit: unitOf(name) }, y, groups })
  );
}
