import type { Micros } from "../../kernel/time.js";
import type { Hop, Node } from "./call-graph.js";
import { remembered } from "./remembered.js";

/** How long a request's calls can go on: until the deadline that it was told, or until its caller cancels it. */
export interface Windows {
  readonly toldUs: Micros;
  readonly cancelledUs: Micros;
}

export const NO_WINDOWS: Windows = { toldUs: Infinity, cancelledUs: Infinity };

/** A deadline too far off to matter. Unlike Infinity, it is still passed down, and tightened on the way. */
const FAR_OFF_US = Number.MAX_VALUE;

/** Whether a call ends when the request that made it is cancelled. One that runs beside others can outlive it. */
export function endsWithCaller(hop: Hop): boolean {
  const alone = hop.branches === 1 && !hop.from.hops.some((other) => other !== hop && other.stage === hop.stage);
  return alone || hop.call.cancel;
}

/** The latest, after its call began, that any layer at or below a node starts an attempt when all fail at once and waits are middling. */
export function lastRetries(): (node: Node) => Micros {
  const lastRetryUs = remembered((node: Node): Micros => {
    const startsUs = node.hops.flatMap(({ layers, shortestRoundTripUs, to }) => [
      to.section === "queues" ? 0 : lastRetryUs(to),
      ...layers.map(({ waits, attempts, spec }) =>
        Math.min(
          spec.deadline,
          attempts === Infinity ? Infinity : waits.middling.startUs(attempts, shortestRoundTripUs),
        ),
      ),
    ]);
    return Math.max(0, ...startsUs);
  });
  return lastRetryUs;
}

/** How long a call of each of a hop's layers can go on, and the windows of the requests that it sends. */
export function windowsAcross(hop: Hop, above: Windows, lastRetryUs: Micros): { layersUs: Micros[]; below: Windows } {
  const tells = hop.call.propagateDeadline || above.toldUs < Infinity;
  let toldUs = tells ? Math.min(above.toldUs, FAR_OFF_US) : Infinity;
  let windowUs = above.cancelledUs < toldUs && endsWithCaller(hop) ? above.cancelledUs : toldUs;
  const layersUs = hop.layers.map(({ spec: { timeout, deadline, outlivesCaller } }, index) => {
    const ownUs = Math.min(outlivesCaller && index > 0 ? toldUs : windowUs, deadline);
    windowUs = Math.min(ownUs, timeout);
    if (tells) toldUs = Math.min(toldUs, deadline, timeout);
    return ownUs === FAR_OFF_US ? Infinity : ownUs;
  });
  // Windows that cut nothing short are all alike, so that the requests under them can be followed together.
  const cancelledUs = hop.call.cancel && windowUs < toldUs && windowUs <= lastRetryUs ? windowUs : Infinity;
  return { layersUs, below: { toldUs: tells && toldUs > lastRetryUs ? FAR_OFF_US : toldUs, cancelledUs } };
}
