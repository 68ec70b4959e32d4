import { writeDuration } from "../../fields/units.js";
import { SECOND } from "../../kernel/time.js";
import { toDigits } from "../quantity.js";
import type { ServiceNode } from "./call-graph.js";
import type { Patience } from "./patience.js";
import type { HealthyTimes } from "./traffic.js";

/** Requests a second that a service's workers can serve when all are busy. They are held through its calls. */
export function capacityOf(node: ServiceNode, times: HealthyTimes): number {
  const { instances, workers, latencyPerInFlight } = node.spec;
  return (instances * SECOND) / (times.requestUs(node) / workers + latencyPerInFlight);
}

/** The arrivals a second at which a recovery loses as much as it gains. */
export function recoveryCapacityOf({ spec: { recovery, instances } }: ServiceNode): number {
  return recovery ? instances * (recovery.tolerance + SECOND / recovery.setback) : Infinity;
}

/** Conflicts that are retried, and crashes, waste work whether or not any caller has left. */
export function wastesWorkAnyway({ spec: { contention, crash, shed }, incoming }: ServiceNode): boolean {
  const conflicts = contention && incoming.some(({ layers }) => layers.some(({ retries }) => retries[409] === 1));
  return Boolean(conflicts || (crash && crash.above < (shed?.above ?? Infinity)));
}

/**
 * An overload feeds on itself when workers spend their time on requests whose callers have left. Says what stands in
 * the way of that at a service; null if nothing does.
 */
export function overloadGuard(node: ServiceNode, times: HealthyTimes, patience: Patience): string | null {
  const { queue, shed, rateLimit, instances, workers, latencyPerInFlight } = node.spec;
  if (wastesWorkAnyway(node)) return null;
  const limits = node.incoming.flatMap((hop) => patience.atTarget(hop) ?? []);
  if (limits.length === 0) return "no caller times out, so no work is wasted";
  const capacity = capacityOf(node, times);
  const allowedUs = Math.min(...limits.map(({ leftUs }) => leftUs));
  const mostHeld = Math.min(workers + queue.limit, shed?.above ?? Infinity);
  const fullUs = (mostHeld * instances * SECOND) / capacity;
  if (fullUs < allowedUs) {
    return `at its fullest it answers in about ${writeDuration(toDigits(fullUs, 2))}, before its callers time out`;
  }
  if (rateLimit && rateLimit.rate * (rateLimit.per === "instance" ? instances : 1) < capacity) {
    return "its rate limit is below its capacity";
  }
  if (limits.every(({ afterwards }) => afterwards !== "runs-on")) return "it drops work whose caller has left";
  // The rest act on the queue, and unlimited workers have none.
  if (workers === Infinity) return null;
  if (queue.dropAbandoned) return "it drops work whose caller has left";
  if (queue.maxWait + times.requestUs(node) + workers * latencyPerInFlight < allowedUs) {
    return "it drops requests that have waited too long";
  }
  return queue.order === "lifo" ? "it serves the newest request first" : null;
}
