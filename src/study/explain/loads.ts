import { toDigits } from "../quantity.js";
import { highestAmplification, rateAt } from "./amplification.js";
import type { Analysis } from "./analysis.js";
import type { ServiceNode } from "./call-graph.js";
import type { ExplainedLoad } from "./explanation.js";
import { capacityOf, overloadGuard, recoveryCapacityOf } from "./overload.js";

/** Undefined for a service that no traffic reaches. */
export function explainLoad(
  { sources, reaches, times, timeouts }: Analysis,
  node: ServiceNode,
): ExplainedLoad | undefined {
  const [worst, once, sustained] = [reaches.worst, reaches.worstOnce, reaches.sustained].map((reachOf) =>
    highestAmplification(node, sources, reachOf, reaches.healthy),
  );
  if (!worst || !once) return undefined;
  const load = rateAt(node, sources, reaches.healthy);
  const steady = load > 0 && load < Infinity;
  const sustainedAmplification = steady ? rateAt(node, sources, reaches.sustained) / load : (sustained?.times ?? 1);
  const threshold = (capacity: number): number | null =>
    capacity === Infinity ? null : tidy(capacity / sustainedAmplification);
  const capacity = capacityOf(node, times);
  return {
    service: node.name,
    worstCaseAmplification: tidy(worst.times),
    worstCaseAttempts: tidy(worst.attempts),
    withoutResubmission: { amplification: tidy(once.times), attempts: tidy(once.attempts) },
    factors: worst.flow.factors.map(({ cause, path, times }) => ({ cause, path: path.join("."), times: tidy(times) })),
    load: tidy(load),
    capacity: tidy(capacity),
    sustainedAmplification: tidy(sustainedAmplification),
    overloadThreshold: threshold(capacity),
    overloadGuard: overloadGuard(node, times, timeouts),
    recoveryThreshold: threshold(recoveryCapacityOf(node)),
  };
}

/** Products of shares stray in their last digits, and 9 must read as 9. */
function tidy(value: number): number {
  return Number.isInteger(value) ? value : toDigits(value);
}
