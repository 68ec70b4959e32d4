import { highest, sum } from "../../metrics/arithmetic.js";
import type { CallInfo } from "../../run/result.js";
import type { Sample } from "../../run/sample.js";
import { formatCount, formatSeconds, formatShare, listOf, plural } from "../format.js";
import { amount, callName, type Finding, finding } from "./finding.js";

const MOST_BREAKERS = 3;
const MOST_CHANGES = 5;

/** Totals the metrics that end in a reason, which `pattern` captures. */
function byReason(sample: Sample, pattern: RegExp, noun: string): string | undefined {
  const counts = new Map<string, number>();
  for (const [name, count] of Object.entries(sample.metrics)) {
    const reason = pattern.exec(name)?.[1];
    if (reason && count) counts.set(reason, (counts.get(reason) ?? 0) + count);
  }
  if (counts.size === 0) return undefined;
  const reasons = [...counts]
    .sort(([, a], [, b]) => b - a)
    .map(([reason, count]) => (counts.size > 1 ? `${reason} ${formatCount(count)}` : reason));
  return `${plural(sum(counts.values()), noun)} (${reasons.join(", ")})`;
}

export function refusalFindings(sample: Sample): Finding[] {
  const rejected = byReason(sample, /^services\.[^.]+\.rejected\.([^.]+)$/, "request");
  const refused = byReason(sample, /^[^.]+\.[^.]+\.calls\.[^.]+(?:\.via\.[^.]+)?\.refused\.([^.]+)$/, "attempt");
  return finding(
    "Refused",
    refused && `Callers held back ${refused}.`,
    rejected && `Services turned away ${rejected}.`,
  );
}

/** From the first seed. */
function history({ timeline, runs, scenario }: Sample, call: CallInfo): string {
  const changes = timeline.breakerChanges.filter((change) => change.call === call.path);
  const single = new Set(changes.map((change) => `${change.callerInstance} ${change.targetInstance}`)).size === 1;
  const told = changes.slice(0, MOST_CHANGES).map(({ state, at }) => `${state} at ${formatSeconds(at)}`);
  if (single && changes.length <= MOST_CHANGES) return `${callName(call)}: ${told.join(", ")}.`;
  const openShare = timeline.series[`${call.path}.breaker.openShare`];
  const steps = openShare.findLastIndex((share) => Boolean(share)) + 1;
  const lastOpenSeconds = Math.min(scenario.durationSeconds, (steps + 1) * timeline.stepSeconds);
  const opens = plural(runs[0].metrics[`${call.path}.breaker.opens`] ?? 0, "time");
  const clauses = [
    single
      ? `${told.join(", ")} and so on, opening ${opens}`
      : `opened ${opens}, first at ${formatSeconds(changes[0].at)}`,
    !single && steps > 0 && `up to ${formatShare(highest(openShare) ?? 0)} of its breakers were open at once`,
    steps === openShare.length && "still open at the end",
    steps > 0 && steps < openShare.length && `last seen open before ${formatSeconds(lastOpenSeconds)}`,
  ];
  return `${callName(call)}: ${clauses.filter(Boolean).join("; ")}.`;
}

export function breakerFindings(sample: Sample): Finding[] {
  const { scenario, runs, seeds } = sample;
  const opens = ({ path }: CallInfo): number | null | undefined => runs[0].metrics[`${path}.breaker.opens`];
  const guarded = scenario.calls.filter((call) => opens(call) !== undefined);
  if (guarded.length === 0) return [];
  if (guarded.every(({ path }) => amount(sample, `${path}.breaker.opens`) === 0))
    return finding("Breakers", "None opened.");
  const opened = guarded.filter(opens).sort((a, b) => (opens(b) as number) - (opens(a) as number));
  const others = opened.slice(MOST_BREAKERS).map(callName);
  return finding(
    "Breakers",
    seeds.length > 1 && `In seed ${seeds[0]},`,
    opened.length === 0 && "none opened; in other seeds some did.",
    ...opened.slice(0, MOST_BREAKERS).map((call) => history(sample, call)),
    others.length > 0 && `Also opened: ${listOf(others)}.`,
  );
}
