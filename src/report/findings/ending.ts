import type { Ending } from "../../metrics/run.js";
import type { Sample } from "../../run/sample.js";
import { summarise } from "../../run/summary.js";
import { formatCount, formatSeconds, formatShare, listOf, plural } from "../format.js";
import { amount, ranked, spoken, type Verdict } from "./finding.js";

const DOWN_ENDINGS: readonly (readonly [Ending, string])[] = [
  ["stuck", "stuck, with no sign of getting better"],
  ["draining", "draining, so a longer run may recover"],
  ["fault-active", "still under a fault"],
];

export function seedsDown({ endings }: Sample): number {
  return DOWN_ENDINGS.reduce((total, [ending]) => total + endings[ending], 0);
}

/** How the seeds that did not recover stood at the end. */
function howDown({ endings }: Sample): string {
  const seen = DOWN_ENDINGS.filter(([ending]) => endings[ending] > 0);
  if (seen.length === 1) return seen[0][1];
  return seen.map(([ending, words]) => `${words} (${plural(endings[ending], "seed")})`).join(" or ");
}

/** Where seeds end differently, a mean describes none of them. */
export function describeSplit(sample: Sample): string | undefined {
  if (sample.endings.recovered === 0 || seedsDown(sample) === 0) return undefined;
  const [up, down] = [1, 0].map((flag) => summarise(sample.runs.filter(({ metrics }) => metrics.recovered === flag)));
  return (
    `${up.seeds.length} of ${sample.seeds.length} seeds recover, after ${spoken(up, "effectiveDowntime")} down. ` +
    `${down.seeds.length === 1 ? "Seed" : "Seeds"} ${listOf(down.seeds.map(String), 5)} ` +
    `${down.seeds.length === 1 ? "stays" : "stay"} down for ${spoken(down, "effectiveDowntime")}: ${howDown(sample)}.`
  );
}

export function describeSlo({ scenario: { slo } }: Sample): string {
  return `Users count as down while under ${formatShare(slo.success)} of operations succeed within ${formatSeconds(slo.latencySeconds)}.`;
}

type Headline = Pick<Verdict, "tone" | "headline">;

/** Answers the first question: did it recover, and when? */
export function headlineOf(sample: Sample): Headline {
  const { endings, seeds } = sample;
  const minutes = amount(sample, "effectiveDowntime") / 60;
  const inMinutes = minutes >= 2 && minutes < 60 ? ` (about ${Math.round(minutes)} minutes)` : "";
  const downtime = spoken(sample, "effectiveDowntime") + inMinutes;
  if (endings.unjudged === seeds.length) return withoutUsers(sample);
  if (endings.recovered === 0) {
    const atEnd = `When the run ended, the system was ${howDown(sample)}.`;
    return { tone: "bad", headline: `Did not recover: users were down for ${downtime}. ${atEnd}` };
  }
  if (seedsDown(sample) > 0) {
    return {
      tone: "bad",
      headline: `Recovery is a matter of chance: it failed in ${seedsDown(sample)} of ${seeds.length} seeds.`,
    };
  }
  if (sample.metrics.recoveredAt !== null) {
    return {
      tone: "mixed",
      headline: `Recovered at ${spoken(sample, "recoveredAt")}. Users were down for ${downtime}.`,
    };
  }
  if (amount(sample, "effectiveDowntime") > 0) {
    return { tone: "good", headline: `No outage, but for dips that chance explains: ${downtime} in all.` };
  }
  const judged =
    endings.unjudged > 0 ? ` in the ${plural(endings.recovered, "seed")} with traffic enough to judge` : "";
  return { tone: "good", headline: `Users were never down${judged}.` };
}

function withoutUsers(sample: Sample): Headline {
  const queues = ranked(sample, "queues", "drainTime");
  const operations = amount(sample, "operations");
  if (operations > 0 || queues.length === 0) {
    const seen = `${plural(operations, "operation")} in ${formatSeconds(sample.scenario.durationSeconds)}`;
    return { tone: "unknown", headline: `Traffic is too thin to judge downtime: ${seen}.` };
  }
  const total = (metric: string): number =>
    queues.reduce((sum, name) => sum + amount(sample, `queues.${name}.${metric}`), 0);
  const lost = total("deadLetters") + total("expired");
  const handled = `${formatCount(total("completed"))} of ${plural(total("produced"), "message")} were handled`;
  const outcome = `${handled}${lost > 0 ? `, and ${formatCount(lost)} dead-lettered or expired` : ""}.`;
  if (queues.some((name) => sample.lowerBounds.includes(`queues.${name}.drainTime`))) {
    return { tone: "bad", headline: `The backlog had not drained by the end of the run. ${outcome}` };
  }
  const drainTime = `queues.${queues[0]}.drainTime`;
  const drained =
    amount(sample, drainTime) > 0 ? `The backlog drained ${spoken(sample, drainTime)} after the last fault. ` : "";
  return { tone: drained || lost > 0 ? "mixed" : "good", headline: drained + outcome };
}
