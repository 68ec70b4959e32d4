import { sum } from "../../metrics/arithmetic.js";
import type { CallInfo } from "../../run/result.js";
import type { Sample } from "../../run/sample.js";
import { formatCount, formatSeconds, formatShare, formatValue, listOf } from "../format.js";
import { amount, callName, type Finding, finding, hardestHit, isAmplified, ranked, spoken } from "./finding.js";

export function loadFindings(sample: Sample): Finding[] {
  const service = hardestHit(sample);
  if (service === undefined || amount(sample, "attempts") === 0) return [];
  const own = (metric: string): string => spoken(sample, `services.${service}.${metric}`);
  const peak = `${own("peakRate")} (in bins of ${formatSeconds(sample.scenario.binSeconds)})`;
  if (!isAmplified(amount(sample, `services.${service}.amplification`))) {
    return finding("Load", `Nothing was amplified overall. Attempts at ${service} peaked at ${peak}.`);
  }
  const [inIncident, overall] = ["incidentAmplification", "amplification"].map((metric) =>
    amount(sample, `services.${service}.${metric}`),
  );
  const growth =
    inIncident > overall && own("incidentAmplification") !== own("amplification")
      ? `${own("incidentAmplification")} during the incident and ${own("amplification")} over the whole run`
      : own("amplification");
  return [
    ...finding("Load", `Attempts at ${service} were amplified ${growth}, and peaked at ${peak}.`),
    ...sourceFindings(sample, service),
  ];
}

function callsLeadingTo(calls: readonly CallInfo[], service: string): CallInfo[] {
  const reached = new Set([service]);
  for (const name of reached) {
    for (const { target, caller, path } of calls)
      if (target === name && !path.startsWith("clients.")) reached.add(caller);
  }
  return calls.filter(({ target }) => reached.has(target));
}

/** Which layers multiplied the service's load, the greatest first. */
function sourceFindings(sample: Sample, service: string): Finding[] {
  const calls = callsLeadingTo(sample.scenario.calls, service);
  const queues = new Set(calls.filter(({ path }) => path.startsWith("queues.")).map(({ caller }) => caller));
  const operations = amount(sample, "operations");
  const factors = [
    ...calls.map((call) => ({
      by: `retries on ${callName(call)}`,
      factor: amount(sample, `${call.path}.amplification`),
    })),
    ...[...queues].map((name) => ({
      by: `redelivery from ${name}`,
      factor: amount(sample, `queues.${name}.deliveriesPerMessage`),
    })),
    { by: "users trying again", factor: operations / (operations - amount(sample, "resubmitted")) },
  ]
    .filter(({ factor }) => isAmplified(factor))
    .sort((a, b) => b.factor - a.factor)
    .map(({ by, factor }) => `${by} (${formatValue("ratio", factor)})`);
  // A cache multiplies the load by no factor of its own, but amplification counts its misses.
  const caches = [...new Set(calls.map(({ caller }) => caller))]
    .filter((name) => `services.${name}.cacheHitRate` in sample.metrics)
    .map((name) => `${name} (${spoken(sample, `services.${name}.cacheHitRate`)} hits)`);
  return finding(
    "Source",
    factors.length > 0 && `Multiplied by ${listOf(factors, 4)}.`,
    caches.length > 0 && `Cache misses can add to it, at ${listOf(caches)}.`,
  );
}

/** Past this, an instance stands out from its service by more than uneven routing usually explains. */
const HOT_INSTANCE = 1.25;

/** From the first seed, since the instance may differ among seeds. */
export function shardFindings({ runs: [{ metrics, seed }], seeds, timeline, scenario }: Sample): Finding[] {
  const own = (service: string, metric: string): number => metrics[`services.${service}.${metric}`] ?? 0;
  const worst = (service: string): number => own(service, "worstInstanceAmplification");
  const [service] = Object.keys(timeline.instances)
    .filter((name) => own(name, "retries") > 0 && worst(name) > HOT_INSTANCE * Math.max(1, own(name, "amplification")))
    .sort((a, b) => worst(b) - worst(a));
  if (service === undefined) return [];
  const { retries, stepSeconds, instancesPerRow } = timeline.instances[service];
  const secondsIn = (step: number): number => Math.min(stepSeconds, scenario.durationSeconds - step * stepSeconds);
  const totals = retries.map((rates) => sum(rates.map((rate, step) => rate * secondsIn(step))));
  const most = Math.max(...totals);
  const hot = totals.filter((total) => total >= most / 2);
  const concentrated = instancesPerRow === 1 && hot.length <= totals.length / 2;
  return finding(
    "Shards",
    `Instance ${own(service, "worstInstance")} of ${service} was hit hardest${seeds.length > 1 ? ` in seed ${seed}` : ""},`,
    `at ${formatValue("ratio", worst(service))} against ${formatValue("ratio", own(service, "amplification"))} overall.`,
    concentrated &&
      `${formatCount(hot.length)} of its ${formatCount(totals.length)} instances took ${formatShare(sum(hot) / sum(totals))} of its retries.`,
  );
}

export function wasteFindings(sample: Sample): Finding[] {
  const [service] = ranked(sample, "services", "wastedWork");
  const metric = `services.${service}.wastedWork`;
  if (amount(sample, metric) < 0.001) return [];
  return finding("Waste", `${service} spent ${spoken(sample, metric)} of its work on requests whose caller had left.`);
}
