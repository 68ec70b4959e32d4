export type MetricUnit = "count" | "share" | "ratio" | "seconds" | "rate" | "money" | "bytes" | "flag" | "index";

export interface MetricInfo {
  readonly unit: MetricUnit;
  /** Which way is an improvement; null where neither is. */
  readonly better: "lower" | "higher" | null;
  readonly meaning: string;
}

type Entry = readonly [pattern: string, unit: MetricUnit, better: MetricInfo["better"], meaning: string];

// NAME stands for one name, CALL for a call's path, such as clients.app.calls.server.
// biome-ignore format: a table reads best a row to a line
const ENTRIES: readonly Entry[] = [
  ["operations", "count", null, "operations started: succeeded + failed + unfinished"],
  ["succeeded", "count", "higher", "operations that got their real answer"],
  ["failed", "count", "lower", "operations that did not, degraded ones included"],
  ["unfinished", "count", "lower", "operations still under way at the end"],
  ["resubmitted", "count", "lower", "operations that were a user trying again"],
  ["degraded", "count", "lower", "failed operations that got a fallback answer in place of an error"],
  ["usersWithErrors", "count", "lower", "users who saw an error at least once; resubmissions do not count again"],
  ["successRate", "share", "higher", "succeeded ÷ operations, leaving out those unfinished and younger than slo.latency"],
  ["attempts", "count", "lower", "attempts sent on all calls"],
  ["amplification", "ratio", "lower", "the highest amplification among the services"],
  ["incidentAmplification", "ratio", "lower", "the same, during the incident alone"],
  ["peakRate", "rate", "lower", "the highest peak rate among the services"],
  ["wastedWork", "share", "lower", "the highest share of wasted work among the services"],
  ["effectiveDowntime", "seconds", "lower", "how long users were down"],
  ["recovered", "flag", "higher", "1 if service is good at the end and has stayed so"],
  ["recoveredAt", "seconds", "lower", "when the last downtime ended; undefined if there was none or it did not end"],
  ["latency.mean", "seconds", "lower", "mean latency of operations that succeeded"],
  ["latency.p50", "seconds", "lower", "their median"],
  ["latency.p95", "seconds", "lower", "their 95th percentile"],
  ["latency.p99", "seconds", "lower", "their 99th percentile"],
  ["latency.max", "seconds", "lower", "their highest"],
  ["lastSuccessAt", "seconds", null, "when the last operation succeeded"],
  ["duplicates", "count", "lower", "side effects committed again for the same user action or message"],
  ["failedButCommitted", "count", "lower", "operations that the user saw fail although they committed a side effect"],
  ["cost", "money", "lower", "the whole bill"],
  ["retryCost", "money", "lower", "the part of it run up by retries, hedges, redeliveries and resubmissions"],
  ["costPerSuccess", "money", "lower", "cost ÷ (operations that succeeded + messages completed)"],
  ["cost.NAME", "money", "lower", "the bill for one item"],
  ["clients.NAME.operations", "count", null, "operations started by this client"],
  ["clients.NAME.succeeded", "count", "higher", "those that succeeded"],
  ["clients.NAME.failed", "count", "lower", "those that failed"],
  ["clients.NAME.successRate", "share", "higher", "this client's success rate"],
  ["services.NAME.attempts", "count", "lower", "attempts sent to the service"],
  ["services.NAME.retries", "count", "lower", "those due to a retry, hedge or redelivery, at any layer above"],
  ["services.NAME.amplification", "ratio", "lower", "its attempts ÷ what the same demand would send if nothing failed"],
  ["services.NAME.incidentAmplification", "ratio", "lower", "the same, during the incident alone"],
  ["services.NAME.worstInstanceAmplification", "ratio", "lower", "the same, for its hardest-hit instance"],
  ["services.NAME.worstInstance", "index", null, "which instance that is, from 0"],
  ["services.NAME.peakRate", "rate", "lower", "the most attempts a second in any bin of width `resolution`"],
  ["services.NAME.downtime", "seconds", "lower", "time in outage or recovery, for its worst instance"],
  ["services.NAME.served", "count", null, "requests that got a worker"],
  ["services.NAME.rejected", "count", "lower", "requests turned away without getting a worker"],
  ["services.NAME.rejected.NAME", "count", "lower", "those turned away for one reason"],
  ["services.NAME.peakQueue", "count", "lower", "the most requests waiting at once, over all instances"],
  ["services.NAME.workSeconds", "seconds", "lower", "worker time spent on requests that ended"],
  ["services.NAME.wastedWork", "share", "lower", "the share of it spent on requests whose direct caller had left"],
  ["services.NAME.crashes", "count", "lower", "times an instance crashed under overload"],
  ["services.NAME.peakInstances", "count", "lower", "the most instances in service at once"],
  ["services.NAME.cacheHitRate", "share", "higher", "cache hits ÷ look-ups"],
  ["services.NAME.commits", "count", null, "side effects committed"],
  ["services.NAME.duplicates", "count", "lower", "those that repeated an earlier one"],
  ["services.NAME.deduplicated", "count", null, "requests that an idempotency key kept from running again"],
  ["services.NAME.cost", "money", "lower", "the service's bill"],
  ["services.NAME.retryCost", "money", "lower", "the part of it that retries caused"],
  ["services.NAME.costPerSuccess", "money", "lower", "its bill ÷ (operations that succeeded + messages completed)"],
  ["services.NAME.cost.NAME", "money", "lower", "its bill for one item"],
  ["CALL.calls", "count", null, "calls made (one for each instance in a fan-out)"],
  ["CALL.attempts", "count", "lower", "attempts they made"],
  ["CALL.retries", "count", "lower", "attempts after a call's first, hedges included"],
  ["CALL.amplification", "ratio", "lower", "attempts ÷ calls: what this layer alone multiplies the load by"],
  ["CALL.timeouts", "count", "lower", "attempts that timed out"],
  ["CALL.failed", "count", "lower", "calls that ended in failure"],
  ["CALL.refused.NAME", "count", null, "attempts not sent, by the defence that refused them"],
  ["CALL.hedges", "count", "lower", "copies sent while an earlier one was still unanswered"],
  ["CALL.fallbacks", "count", "lower", "failures replaced by the fallback"],
  ["CALL.breaker.opens", "count", "lower", "times a breaker opened"],
  ["CALL.ejections", "count", null, "times a target instance was ejected"],
  ["queues.NAME.produced", "count", null, "messages put in: completed + deadLetters + expired + backlog"],
  ["queues.NAME.completed", "count", "higher", "messages handled with success"],
  ["queues.NAME.deadLetters", "count", "lower", "messages in the dead-letter queue at the end"],
  ["queues.NAME.expired", "count", "lower", "messages lost to retention"],
  ["queues.NAME.backlog", "count", "lower", "messages waiting or being handled at the end"],
  ["queues.NAME.peakBacklog", "count", "lower", "the most there were at once"],
  ["queues.NAME.oldestAge", "seconds", "lower", "the greatest age that a message in the backlog reached"],
  ["queues.NAME.deliveries", "count", "lower", "times a message was handed to a consumer"],
  ["queues.NAME.deliveriesPerMessage", "ratio", "lower", "deliveries ÷ messages delivered at least once"],
  ["queues.NAME.redriven", "count", null, "dead letters put back"],
  ["queues.NAME.drainTime", "seconds", "lower", "from the end of the last fault until the messages held up by then were gone"],
  ["queues.NAME.latency.p50", "seconds", "lower", "median time from production to completion"],
  ["queues.NAME.latency.p99", "seconds", "lower", "its 99th percentile"],
  ["logs.lines", "count", "lower", "log lines written"],
  ["logs.bytes", "bytes", "lower", "their size"],
  ["logs.peakRate", "rate", "lower", "the most lines a second in any bin"],
  ["logs.droppedLines", "count", "lower", "lines that the log pipeline had no room for"],
  ["alerts.NAME.firedAt", "seconds", "lower", "when the alert first fired; undefined if it never did"],
  ["alerts.NAME.fired", "flag", null, "1 if it fired"],
  ["alerts.NAME.lead", "seconds", "higher", "how long it fired before the first alert on another signal; negative if after"],
];

const CALL = String.raw`(?:clients|services|queues)\.NAME\.calls\.NAME(?:\.via\.NAME)?`;

/** Every metric by the pattern of its name, in the order in which the docs list them. */
export const METRIC_CATALOGUE: ReadonlyMap<string, MetricInfo> = new Map(
  ENTRIES.map(([pattern, unit, better, meaning]) => [pattern, { unit, better, meaning }]),
);

let matchers: readonly (readonly [RegExp, MetricInfo])[] | undefined;

/** What a metric's name stands for. Whether a given scenario has it is for `metricNames` to say. */
export function describeMetric(name: string): MetricInfo | undefined {
  const exact = METRIC_CATALOGUE.get(name);
  if (exact) return exact;
  matchers ??= [...METRIC_CATALOGUE].map(([pattern, info]) => {
    const source = pattern.replaceAll(".", "\\.").replace("CALL", CALL).replaceAll("NAME", "[^.]+");
    return [new RegExp(`^${source}$`), info];
  });
  return matchers.find(([matcher]) => matcher.test(name))?.[1];
}

/** What to multiply a metric by so that higher is worse. */
export function costSign(metric: string): 1 | -1 {
  return describeMetric(metric)?.better === "higher" ? -1 : 1;
}
