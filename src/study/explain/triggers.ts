import { CONNECTION_FAILURE, type Status, TIMEOUT } from "../../fields/status.js";
import type { Scenario } from "../../model/scenario.js";
import type { Hop, Node } from "./call-graph.js";
import { ANY_ERROR, handedUp, sendsAgain } from "./layers.js";
import { remembered } from "./remembered.js";

/** The worst way in which a request can end for those above it. Each sets off more than the one before. */
export type Ending = 0 | 1 | 2;
export const SUCCESS: Ending = 0;
/** Marked by a layer that owns the retries. Users and queues still try again. */
const FINAL_FAILURE: Ending = 1;
const FAILURE: Ending = 2;
export const ENDINGS: readonly Ending[] = [SUCCESS, FINAL_FAILURE, FAILURE];

/** What one way of ending at a hop's target sets off. */
export interface Reaction {
  /** For each layer, whether it sends again. */
  readonly repeats: readonly boolean[];
  /** How the request that made the call can end after it. */
  readonly ending: Ending;
}

export interface Triggers {
  /** When the target itself fails. */
  readonly direct: Reaction;
  /** By how the target's own calls ended. Only a repeat after that puts more load on what lies below. */
  readonly relayed: readonly Reaction[];
}

/**
 * Which layers repeat, for each hop. Any service may fail any request before it makes its calls, with any status,
 * or be slow. After its calls, a request fails only as the scenario provides for.
 */
export function triggersIn(scenario: Scenario): (hop: Hop) => Triggers {
  const alone = remembered((hop: Hop) => react(hop, hop.failures, false));
  return remembered((hop) => {
    // A later or parallel call, or another branch, can fail the request although this one did not.
    const others = hop.from.hops.filter((other) => (other === hop ? hop.branches > 1 : other.stage >= hop.stage));
    const atLeast = Math.max(SUCCESS, ...others.map((other) => alone(other).ending));
    const inContext = ({ repeats, ending }: Reaction): Reaction => ({
      repeats,
      ending: Math.max(ending, atLeast) as Ending,
    });
    const late = failuresAfterCalls(scenario, hop.to);
    const relayed = [react(hop, late, false), react(hop, late, true), react(hop, [ANY_ERROR, ...late], false)];
    return { direct: inContext(alone(hop)), relayed: relayed.map(inContext) };
  });
}

function react({ layers, call }: Hop, failures: readonly Status[], failedFinally: boolean): Reaction {
  const repeats: boolean[] = [];
  let open = failures;
  let fails = failedFinally;
  for (const layer of layers.toReversed()) {
    if (layer.timesOut) open = [...open, TIMEOUT];
    const again = layer.attempts > 1 && sendsAgain(layer, open);
    // A further attempt can fail in any way.
    if (again) open = layer.meets;
    repeats.unshift(again);
    fails ||= open.length > 0 || layer.spec.deadline < Infinity;
    open = handedUp(layer, open);
  }
  if (call.optional || call.fallback || call.join?.need === 0) return { repeats, ending: SUCCESS };
  return { repeats, ending: open.length > 0 ? FAILURE : fails ? FINAL_FAILURE : SUCCESS };
}

function failuresAfterCalls({ faults }: Scenario, node: Node): Status[] {
  if (node.section !== "services") return [];
  const lost = faults.filter(({ kind, target }) => kind === "lost-replies" && target === node.name);
  return [
    ...(node.spec.contention ? [409] : []),
    ...(node.spec.crash ? [CONNECTION_FAILURE] : []),
    ...lost.flatMap(({ status }) => (status as Status | undefined) ?? []),
  ];
}
