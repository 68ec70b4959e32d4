import { applyAttemptBudget, type Follow, type Harms } from "./attempt-budget.js";
import type { Node } from "./call-graph.js";
import type { Layer } from "./layers.js";
import { redeliveryOf } from "./redelivery.js";
import { remembered } from "./remembered.js";
import {
  type Assumptions,
  chained,
  type Factor,
  FIRST_ATTEMPTS,
  type Flow,
  merged,
  multiplied,
  ONE,
  spread,
  type Terrain,
} from "./spread.js";
import { ENDINGS, SUCCESS } from "./triggers.js";
import { repeated } from "./waits.js";

export interface Circumstances extends Assumptions {
  /** Whether queues hand messages out again. */
  readonly redelivery: boolean;
  readonly resubmission: boolean;
}

/** What one operation or message causes in the whole graph, through queues too. */
export interface Reach {
  readonly arrivals: ReadonlyMap<Node, Flow>;
  /** Those of the arrivals that did not go through a queue. */
  readonly direct: ReadonlyMap<Node, Flow>;
  readonly calls: ReadonlyMap<Layer, number>;
}

const ONCE = ENDINGS.map(() => ONE);

export function reachIn(terrain: Terrain, harmsTo: Harms, circumstances: Circumstances): (source: Node) => Reach {
  const reachOf = remembered((source: Node): Reach => {
    const start = ENDINGS.map((ending) => rounds(source, circumstances, ending !== SUCCESS).reduce(multiplied, ONE));
    const follow: Follow = (changes, from = ONCE) => spread(terrain, { ...circumstances, ...changes }, source, from);
    const own = follow({}, start);
    const retries = circumstances.attempts !== FIRST_ATTEMPTS;
    if (retries && source.section === "clients" && source.spec.attemptBudget < Infinity)
      applyAttemptBudget(own, source, start, follow, harmsTo);
    const arrivals = new Map(own.arrivals);
    const calls = new Map([...own.layers].map(([layer, counts]) => [layer, counts.calls]));
    for (const [queue, published] of own.arrivals) {
      if (queue.section !== "queues") continue;
      const each = reachOf(queue);
      for (const [node, flow] of each.arrivals)
        arrivals.set(node, merged(arrivals.get(node), chained(published, flow)));
      for (const [layer, n] of each.calls) calls.set(layer, (calls.get(layer) ?? 0) + repeated(published.count, n));
    }
    return { arrivals, direct: own.arrivals, calls };
  });
  return reachOf;
}

/** How often a source starts over. */
function rounds(source: Node, { redelivery, resubmission }: Circumstances, failed: boolean): Factor[] {
  if (source.section === "clients") {
    const { resubmit } = source.spec;
    if (!resubmit || !resubmission || !failed) return [];
    return [{ cause: "resubmission", path: [...source.path, "resubmit"], times: 1 + resubmit.limit }];
  }
  if (source.section !== "queues" || !redelivery) return [];
  const { deliveries, path, visibilityUs } = redeliveryOf(source);
  if (!failed && visibilityUs === Infinity) return [];
  const redriven = source.spec.redrive && deliveries < Infinity;
  return [
    { cause: "redelivery", path, times: deliveries },
    { cause: "redrive", path: [...source.path, "redrive"], times: redriven ? 2 : 1 },
  ];
}
