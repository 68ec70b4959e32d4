import { costSign, describeMetric } from "../metrics/catalogue.js";
import { differsFromZero, estimate, pairedDifference } from "./statistics.js";
import { type Summary, valuesOf } from "./summary.js";

/** With enough seeds any difference is beyond chance, but one this small decides nothing. */
const LEAST_GAP = 0.01;

/** Latency leaves out what failed, and dead letters what is still queued, so trouble can flatter both. */
function flatters(metric: string, { metrics, lowerBounds }: Summary): boolean {
  if (metric.startsWith("latency.")) return (metrics.recovered ?? 1) < 1;
  const queue = /^(queues\.[^.]+)\.(?:latency\.|deadLetters$|expired$)/.exec(metric)?.[1];
  return queue !== undefined && lowerBounds.includes(`${queue}.drainTime`);
}

/** Whether a summary takes part in the contest on a metric. */
export function isJudged(summary: Summary, metric: string): boolean {
  return typeof summary.metrics[metric] === "number" && !flatters(metric, summary);
}

/**
 * The summaries that lead on a metric: each beats every other by more than chance on paired seeds, and none beats
 * another of them. Empty where no such line can be drawn.
 */
export function leaders<Entry extends Summary>(entries: readonly Entry[], metric: string): Entry[] {
  const { better, unit } = describeMetric(metric) ?? {};
  if (!better) return [];
  const sign = costSign(metric);
  // A row that stays down looks good on whatever its users no longer do, so beside one that recovers it can only lose.
  const anyRecovers = entries.some(({ metrics }) => metrics.recovered);
  const mayWin = ({ metrics }: Entry): boolean => !anyRecovers || metrics.recovered !== 0;
  // Amplification under 1 is traffic that was not served.
  const least = unit === "ratio" ? 1 : -Infinity;
  const all = entries
    .filter((entry) => isJudged(entry, metric))
    .map((entry) => {
      const values = valuesOf(entry.runs, metric).map((value) => (value === null ? null : Math.max(least, value)));
      return { entry, values, cost: sign * (estimate(values).mean as number) };
    })
    .sort((a, b) => a.cost - b.cost);
  const first = all.findIndex(({ entry }) => mayWin(entry));
  const ranked = first === -1 ? [] : all.slice(first);
  type Ranked = (typeof ranked)[number];

  function beats(winner: Ranked, loser: Ranked): boolean {
    // A value that is cut short, or missing in some seeds, may truly be worse than it looks.
    const cutShort = (better === "lower" ? winner : loser).entry.lowerBounds.includes(metric);
    if (cutShort || !mayWin(winner.entry) || metric in winner.entry.partial) return false;
    const difference = pairedDifference(winner.values, loser.values);
    // From 99% to 99.9% is a large step, so a share that should be high is measured by what it lacks.
    const scale = unit === "share" && better === "higher" ? 1 + loser.cost : Math.abs(loser.cost);
    return differsFromZero(difference) && -sign * (difference.mean as number) > LEAST_GAP * scale;
  }

  for (let size = 1; size < ranked.length; size++) {
    const [ahead, behind] = [ranked.slice(0, size), ranked.slice(size)];
    if (ahead.some((other) => beats(other, ranked[size - 1]))) break;
    if (ahead.every((winner) => behind.every((loser) => beats(winner, loser)))) return ahead.map(({ entry }) => entry);
  }
  return [];
}
