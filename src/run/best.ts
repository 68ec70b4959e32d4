import { describeMetric } from "../metrics/catalogue.js";
import { differsFromZero, pairedDifference } from "./statistics.js";
import { type Summary, valuesOf } from "./summary.js";

/**
 * The summaries that lead on a metric: each beats every other by more than chance on paired seeds, and none beats
 * another of them. Empty where no such line can be drawn.
 */
export function leaders<Entry extends Summary>(entries: readonly Entry[], metric: string): Entry[] {
  const better = describeMetric(metric)?.better;
  if (!better) return [];
  const sign = better === "lower" ? 1 : -1;
  const ranked = entries
    .filter(({ metrics }) => typeof metrics[metric] === "number")
    .map((entry) => ({ entry, values: valuesOf(entry.runs, metric), cost: sign * (entry.metrics[metric] as number) }))
    .sort((a, b) => a.cost - b.cost);
  type Ranked = (typeof ranked)[number];

  function beats(winner: Ranked, loser: Ranked): boolean {
    // A value that is cut short, or missing in some seeds, may truly be worse than it looks.
    const cutShort = (better === "lower" ? winner : loser).entry.lowerBounds.includes(metric);
    if (cutShort || metric in winner.entry.partial) return false;
    const difference = pairedDifference(winner.values, loser.values);
    return differsFromZero(difference) && sign * (difference.mean as number) < 0;
  }

  for (let size = 1; size < ranked.length; size++) {
    const [ahead, behind] = [ranked.slice(0, size), ranked.slice(size)];
    if (ahead.some((other) => beats(other, ranked[size - 1]))) break;
    if (ahead.every((winner) => behind.every((loser) => beats(winner, loser)))) return ahead.map(({ entry }) => entry);
  }
  return [];
}
