import { costSign } from "../../metrics/catalogue.js";
import { isJudged, leaders } from "../../run/best.js";
import type { Comparison, ComparisonEntry } from "../../run/compare.js";
import { listOf } from "../format.js";
import { type KeyMetric, keyMetrics } from "../key-metrics.js";
import { describeSplit, seedsDown } from "./ending.js";
import { amount, type Finding, finding, spoken, type Verdict } from "./finding.js";

/** The entries that are best on a metric. */
interface Lead extends KeyMetric {
  readonly entries: readonly ComparisonEntry[];
}

const MOST_TRADE_OFFS = 2;

function namesOf({ entries }: Lead): string {
  return listOf(entries.map(({ label }) => label));
}

function describeLead(lead: Lead, rival: ComparisonEntry): string {
  const sorted = lead.entries.toSorted((a, b) => amount(a, lead.name) - amount(b, lead.name));
  const range = [...new Set([sorted[0], sorted[sorted.length - 1]].map((entry) => spoken(entry, lead.name)))];
  const against = `${spoken(rival, lead.name)} for ${rival.label}`;
  return `Best on ${lead.label}: ${namesOf(lead)} (${range.join(" to ")}), against ${against}.`;
}

/** Where a lead is shared: the weightiest metric on which one of those who share it stands out. */
function tieBreak({ entries }: Lead, metrics: readonly KeyMetric[]): string | undefined {
  for (const { name, label } of metrics) {
    const [pick, tied] = leaders(entries, name);
    if (pick && !tied) return `Of those, ${pick.label} is best on ${label} (${spoken(pick, name)}).`;
  }
  return undefined;
}

function caveats({ entries, seeds, notes }: Comparison): Finding[] {
  const neverUp = entries.filter((entry) => seedsDown(entry) === seeds.length).map(({ label }) => label);
  return [
    ...finding("Down", neverUp.length > 0 && `Did not recover in any seed: ${listOf(neverUp, 8)}.`),
    ...entries.flatMap((entry) => finding("Split", describeSplit(entry) && `${entry.label}: ${describeSplit(entry)}`)),
    ...finding("Added", ...notes),
  ];
}

/** Names the leaders on the weightiest metric that has any, and where others do better than they. */
export function comparisonVerdict(comparison: Comparison): Verdict {
  const { entries, best, seeds } = comparison;
  // A scenario that counts duplicates or money is asking about them.
  const asked = ({ name }: KeyMetric): number => Number(name === "duplicates" || name === "cost");
  const metrics = keyMetrics(entries).sort((a, b) => asked(b) - asked(a));
  const [top, ...rest] = metrics
    .filter(({ name }) => name in best)
    .map((metric) => ({ ...metric, entries: entries.filter(({ label }) => best[metric.name].includes(label)) }));
  if (!top) {
    const headline =
      seeds.length > 1
        ? "No clear best: nothing leads by more than chance."
        : "One seed cannot tell a real difference from chance.";
    return { tone: "unknown", headline, findings: caveats(comparison) };
  }

  const nearestWinner = ({ name, entries: [leader] }: Lead): ComparisonEntry | undefined => {
    const gap = (entry: ComparisonEntry): number => Math.abs(amount(entry, name) - amount(leader, name));
    return top.entries.filter((entry) => isJudged(entry, name)).sort((a, b) => gap(a) - gap(b))[0];
  };
  const sign = costSign(top.name);
  const cost = (entry: ComparisonEntry): number => sign * amount(entry, top.name);
  const others = entries.filter((entry) => !top.entries.includes(entry) && isJudged(entry, top.name));
  // The first may have a better figure, and have been barred from winning.
  const rival = others.find((entry) => cost(entry) > cost(top.entries[0])) ?? others[0];
  const tradeOffs = rest
    .filter((lead) => nearestWinner(lead) && lead.entries.every((entry) => !top.entries.includes(entry)))
    .filter((lead, index, all) => all.findIndex((other) => namesOf(other) === namesOf(lead)) === index)
    .slice(0, MOST_TRADE_OFFS);
  const place = metrics.findIndex(({ name }) => name === top.name);
  const level = metrics.slice(0, place).map(({ label }) => label);
  return {
    tone: top.entries.some((entry) => seedsDown(entry) > 0) ? "bad" : "good",
    headline: describeLead(top, rival),
    findings: [
      ...finding("Tie", tieBreak(top, metrics)),
      ...tradeOffs.flatMap((lead) =>
        finding("But", describeLead(lead, nearestWinner(lead) as ComparisonEntry), tieBreak(lead, metrics)),
      ),
      ...finding("Level", level.length > 0 && `No clear best on ${listOf(level)}.`),
      ...caveats(comparison),
    ],
  };
}
