import { isJudged, leaders } from "../run/best.js";
import type { Comparison, ComparisonEntry } from "../run/compare.js";
import type { SimulationResult } from "../run/simulate.js";
import { breakerFindings, refusalFindings } from "./findings/defences.js";
import { describeSplit, headlineOf, seedsDown } from "./findings/ending.js";
import { amount, type Finding, finding, spoken, type Tone, type Verdict } from "./findings/finding.js";
import { loadFindings, shardFindings, wasteFindings } from "./findings/load.js";
import { alertFindings, billFindings, duplicateFindings, logFindings, queueFindings } from "./findings/side-effects.js";
import { outageFindings, retryFindings, userFindings } from "./findings/users.js";
import { listOf } from "./format.js";
import { type KeyMetric, keyMetrics } from "./key-metrics.js";

export type { Finding, Tone, Verdict };

/** Each says nothing unless the scenario gives it something to say. */
const TOPICS: readonly ((result: SimulationResult) => Finding[])[] = [
  (result) => finding("Split", describeSplit(result)),
  retryFindings,
  outageFindings,
  userFindings,
  queueFindings,
  duplicateFindings,
  billFindings,
  loadFindings,
  shardFindings,
  wasteFindings,
  refusalFindings,
  breakerFindings,
  logFindings,
  alertFindings,
];

export function verdictOf(result: SimulationResult): Verdict {
  return { ...headlineOf(result), findings: TOPICS.flatMap((topic) => topic(result)) };
}

/** Names the leaders on the weightiest metric that has any, and where others do better than they. */
export function comparisonVerdict({ entries, best, seeds, notes }: Comparison): Verdict {
  // A scenario that counts duplicates or money is asking about them.
  const asked = ({ name }: KeyMetric): number => Number(name === "duplicates" || name === "cost");
  const metrics = keyMetrics(entries).sort((a, b) => asked(b) - asked(a));
  const [first, ...rest] = metrics.filter(({ name }) => name in best);
  const leadersOn = ({ name }: KeyMetric): ComparisonEntry[] =>
    entries.filter(({ label }) => best[name].includes(label));
  const lead = (metric: KeyMetric, rival: ComparisonEntry): string => {
    const sorted = leadersOn(metric).sort((a, b) => amount(a, metric.name) - amount(b, metric.name));
    const values = [...new Set([sorted[0], sorted[sorted.length - 1]].map((entry) => spoken(entry, metric.name)))];
    const against = `${spoken(rival, metric.name)} for ${rival.label}`;
    return `${listOf(best[metric.name])} (${values.join(" to ")}), against ${against}.`;
  };
  const neverUp = entries.filter((entry) => seedsDown(entry) === seeds.length).map(({ label }) => label);
  const caveats = [
    ...finding("Down", neverUp.length > 0 && `Did not recover in any seed: ${listOf(neverUp, 8)}.`),
    ...entries.flatMap((entry) => finding("Split", describeSplit(entry) && `${entry.label}: ${describeSplit(entry)}`)),
    ...finding("Added", ...notes),
  ];
  if (!first) {
    const headline =
      seeds.length > 1
        ? "No clear best: nothing leads by more than chance."
        : "One seed cannot tell a real difference from chance.";
    return { tone: "unknown", headline, findings: caveats };
  }
  const winners = leadersOn(first);
  const rival = entries.find((entry) => !winners.includes(entry) && isJudged(entry, first.name));
  const others = rest.filter(
    (metric) => isJudged(winners[0], metric.name) && leadersOn(metric).every((entry) => !winners.includes(entry)),
  );
  const tradeOffs = others
    .filter(({ name }, index) => others.findIndex((other) => String(best[other.name]) === String(best[name])) === index)
    .slice(0, 2)
    .flatMap((metric) => {
      const [pick, tied] = leaders(leadersOn(metric), first.name);
      const ofThose =
        pick && !tied && `Of those, ${pick.label} is best on ${first.label} (${spoken(pick, first.name)}).`;
      return finding("But", `Best on ${metric.label}: ${lead(metric, winners[0])}`, ofThose);
    });
  const level = metrics.slice(0, metrics.indexOf(first)).map(({ label }) => label);
  return {
    tone: winners.some((entry) => seedsDown(entry) > 0) ? "bad" : "good",
    headline: `Best on ${first.label}: ${lead(first, rival as ComparisonEntry)}`,
    findings: [...tradeOffs, ...finding("Level", level.length > 0 && `No clear best on ${listOf(level)}.`), ...caveats],
  };
}
