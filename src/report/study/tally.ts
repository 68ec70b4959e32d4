import type { Ending } from "../../metrics/run.js";
import type { Summary } from "../../run/summary.js";
import type { SweepResult, Tally } from "../../study/sweep/result.js";
import { formatCount, formatMetric, UNDEFINED_VALUE } from "../format.js";
import { estimateLegend, formatEstimate } from "../key-metrics.js";

const LABELS: Readonly<Record<string, string>> = {
  effectiveDowntime: "user downtime",
  successRate: "success rate",
  peakRate: "peak rate",
  "latency.p99": "p99 latency",
};

export function metricLabel(name: string): string {
  return LABELS[name] ?? name;
}

/** Recovery has a column of its own. */
export function shownMetrics({ metricNames }: SweepResult): string[] {
  return metricNames.filter((name) => name !== "recovered");
}

/** Some seeds recovered and some did not, so a mean describes none of them. */
export function isSplit({ endings, runs }: Tally): boolean {
  return endings.recovered > 0 && endings.recovered + endings.unjudged < runs.length;
}

/** Such as "3/5, 2 stuck". */
export function formatEndings(endings: Readonly<Record<Ending, number>>): string {
  const { recovered, ...others } = endings;
  const down = Object.entries(others).filter(([, count]) => count > 0);
  const seeds = down.reduce((total, [, count]) => total + count, recovered);
  if (seeds === 0) return "limit reached";
  if (endings.unjudged === seeds) return UNDEFINED_VALUE;
  const words = down.map(([ending, count]) => (count === seeds ? ending : `${formatCount(count)} ${ending}`));
  return [`${formatCount(recovered)}/${formatCount(seeds)}`, ...words].join(", ");
}

/** Without intervals, which would crowd a long table. */
function meansOf(tally: Tally): Summary {
  return { ...tally, intervals: {}, seeds: tally.runs.map(({ seed }) => seed), runs: [] };
}

/** The mean, or where the seeds split their lowest and highest values. */
export function formatTally(tally: Tally, name: string): string {
  const values = tally.runs.flatMap(({ metrics }) => metrics[name] ?? []).sort((a, b) => a - b);
  const [low, high] = [values[0], values.at(-1)].map((value) => formatMetric(name, value));
  if (!isSplit(tally) || low === high) return formatEstimate(meansOf(tally), name);
  const some = values.length < tally.runs.length ? ` (${values.length}/${tally.runs.length})` : "";
  return `${low} to ${tally.lowerBounds.includes(name) ? "≥" : ""}${high}${some}`;
}

/** Explains the marks that `formatTally` puts on these. */
export function tallyLegend(tallies: readonly Tally[], names: readonly string[]): string[] {
  const ranges = "Where only some seeds recovered, the lowest and highest values stand in place of a mean.";
  return [...(tallies.some(isSplit) ? [ranges] : []), ...estimateLegend(tallies.map(meansOf), names)];
}

/** Every set of values of a sweep, with its name. */
export function namedTallies(result: SweepResult): { name: string; tally: Tally }[] {
  if (result.mode === "grid") return result.points.map((tally) => ({ name: tally.values.join(" × "), tally }));
  const moves = result.inputs.flatMap(({ path, down, up }) =>
    [down, up].flatMap((tally) => (tally ? { name: `${path}=${tally.value}`, tally } : [])),
  );
  return [{ name: "today's values", tally: result.today }, ...moves];
}
