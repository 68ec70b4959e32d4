import type { ExplainedCall, ExplainedLayer, SlaFit, TimeRange } from "../../study/explain/explanation.js";
import { formatCount, formatSeconds } from "../format.js";
import { formatAttempts, inline, layerName } from "./words.js";

export interface Fact {
  readonly label: string;
  readonly text: string;
}

const IDLE_REASONS = {
  "unsafe-write": "it can reach an unsafe write, and unsafeWrites is never",
  "owner-below": "a layer under it owns the retries",
  "nothing-to-retry": "no failure that it can meet is in its on list",
} as const;

function rangeInWords({ typical, range }: TimeRange): string {
  if (range?.[0] === range?.[1] && range) return formatSeconds(typical);
  const ends = range ? ` (${formatSeconds(range[0])} to ${formatSeconds(range[1])})` : "";
  return `about ${formatSeconds(typical)}${ends}`;
}

function waitsInWords({ waits, attempts }: ExplainedLayer): string | undefined {
  if (!waits) return undefined;
  const { first, total } = waits;
  const listed = first.map(formatSeconds).join(", ");
  const more = attempts - 1 > first.length ? ", and so on" : "";
  if (total[0] === total[1]) return listed + more;
  const ends = `${formatSeconds(total[0])} to ${formatSeconds(total[1])}`;
  return `about ${listed} (${first.length > 1 ? "together " : ""}${ends})${more}`;
}

function slaInWords({ from, limit, left, attempt, attemptIs, attempts }: SlaFit): string {
  const key = from.slice(from.lastIndexOf(".") + 1);
  const owner = key === "visibilityTimeout" ? from.split(".")[1] : layerName(from);
  const whole =
    from === "slo.latency" ? `the SLA of ${formatSeconds(limit)}` : `the ${formatSeconds(limit)} ${key} of ${owner}`;
  const within = formatSeconds(left) === formatSeconds(limit) ? whole : `the ${formatSeconds(left)} left of ${whole}`;
  const count =
    attempts === Infinity ? "any number of attempts" : attempts === 0 ? "no attempt" : formatAttempts(attempts);
  return `${count} of ${attemptIs === "mean" ? "a mean " : ""}${formatSeconds(attempt)} in ${within}`;
}

function* layerFacts(layer: ExplainedLayer, index: number): Iterable<Fact> {
  const { path, policySource, settings, idleBecause, sla, attempts } = layer;
  yield { label: index === 0 ? "policy" : `via ${path.split(".").at(-1)}`, text: inline(settings) };
  if (policySource) yield { label: "from", text: policySource };
  if (idleBecause) yield { label: "no retry", text: IDLE_REASONS[idleBecause] };
  const waits = waitsInWords(layer);
  if (waits) yield { label: "waits", text: waits };
  if (sla && (attempts > 1 || sla.attemptIs === "longest")) yield { label: "fits", text: slaInWords(sla) };
}

function givesUp({ outage, blackhole, timeToGiveUp }: ExplainedCall): string {
  const after = ({ givesUpAfter }: typeof outage): string =>
    givesUpAfter.typical === Infinity ? "never" : `after ${rangeInWords(givesUpAfter)}`;
  const longest = blackhole.givesUpAfter.range?.[1] ?? blackhole.givesUpAfter.typical;
  const latest =
    formatSeconds(timeToGiveUp) === formatSeconds(longest)
      ? ""
      : `; ${timeToGiveUp === Infinity ? "other failures can keep it for ever" : `after ${formatSeconds(timeToGiveUp)} at the latest`}`;
  return `${after(outage)} on 503s; ${after(blackhole)} with no answer${latest}`;
}

function ridesOut({ outage, blackhole }: ExplainedCall): string {
  const lasting = (what: string, article: string, { attempts, ridesOut }: typeof outage): string => {
    if (attempts === 1 && !ridesOut.range?.[1]) return `no ${what}`;
    return `${article} ${what} of ${ridesOut.typical === Infinity ? "any length" : rangeInWords(ridesOut)}`;
  };
  return `${lasting("outage", "an", outage)}; ${lasting("blackhole", "a", blackhole)}`;
}

/** A call's resolved settings, and what follows from them. */
export function callFacts(call: ExplainedCall, toQueue: boolean): Fact[] {
  const facts = call.layers.flatMap((layer, index) => [...layerFacts(layer, index)]);
  if (call.branches > 1)
    facts.unshift({ label: "fan-out", text: `${formatCount(call.branches)} calls, each retried alone` });
  // A queue takes every message at once.
  if (toQueue) return facts;
  facts.push({ label: "gives up", text: givesUp(call) });
  if (call.layers.some(({ attempts }) => attempts > 1)) facts.push({ label: "rides out", text: ridesOut(call) });
  return facts;
}
