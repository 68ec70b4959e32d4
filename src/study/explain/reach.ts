import type { CallGraph, ClientNode, Hop, Node } from "./call-graph.js";
import type { Layer } from "./layers.js";
import { redeliveryOf } from "./redelivery.js";
import { remembered } from "./remembered.js";
import {
  type Assumptions,
  chained,
  type Factor,
  type Flow,
  merged,
  multiplied,
  ONE,
  type Spread,
  scaled,
  spread,
} from "./spread.js";
import { ENDINGS, SUCCESS, type Triggers } from "./triggers.js";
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

export function reachIn(
  graph: CallGraph,
  triggersOf: (hop: Hop) => Triggers,
  circumstances: Circumstances,
): (source: Node) => Reach {
  const follow: Follow = (changes, from, start = ONCE) =>
    spread(graph, triggersOf, { ...circumstances, ...changes }, from, start);
  const firstAttemptsFrom = remembered((node: Node) => follow({ attempts: () => 1, probability: made }, node).arrivals);

  const reachOf = remembered((source: Node): Reach => {
    const start = ENDINGS.map((ending) => rounds(source, circumstances, ending !== SUCCESS).reduce(multiplied, ONE));
    const own = follow({}, source, start);
    if (source.section === "clients" && source.spec.attemptBudget < Infinity) {
      applyAttemptBudget(own, source, start, follow, firstAttemptsFrom);
    }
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

type Follow = (changes: Partial<Assumptions>, from: Node, start?: readonly Flow[]) => Spread;

function made({ call }: Hop): number {
  return Math.ceil(call.probability);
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

/** Lowers each arrival to what the operation's retries can cause, if they are spent where they do the most harm. */
function applyAttemptBudget(
  { arrivals }: Spread,
  client: ClientNode,
  start: readonly Flow[],
  follow: Follow,
  firstAttemptsFrom: (node: Node) => ReadonlyMap<Node, Flow>,
): void {
  const retrying = [...follow({ probability: made }, client).layers.values()].filter(({ retries }) => retries > 0);
  const eachSubmission = follow({ attempts: () => 1 }, client).arrivals;
  for (const [node, first] of follow({ attempts: () => 1 }, client, start).arrivals) {
    const harms = retrying
      .map(({ hop, retries }) => ({
        retries,
        each: hop.to === node ? 1 : hop.to.section === "queues" ? 0 : (firstAttemptsFrom(hop.to).get(node)?.count ?? 0),
      }))
      .sort((a, b) => b.each - a.each);
    let [left, extra] = [client.spec.attemptBudget - 1, 0];
    for (const { retries, each } of harms) {
      extra += Math.min(left, retries) * each;
      left -= Math.min(left, retries);
    }
    // Where less than one attempt arrives for each operation, only that share of operations can add any.
    const times = 1 + extra / Math.max(1, (eachSubmission.get(node) as Flow).count);
    if (scaled(first, times).count >= (arrivals.get(node) as Flow).count) continue;
    arrivals.set(node, multiplied(first, { cause: "attempt-budget", path: [...client.path, "attemptBudget"], times }));
  }
}
