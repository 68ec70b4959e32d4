import type { Path } from "../../kernel/problem.js";
import type { Micros } from "../../kernel/time.js";
import type { CallGraph, Hop, Node } from "./call-graph.js";
import type { Layer } from "./layers.js";
import { ENDINGS, type Reaction, type Triggers } from "./triggers.js";
import { repeated } from "./waits.js";

/** One setting that multiplies the load. */
export interface Factor {
  readonly cause: "retries" | "hedging" | "redelivery" | "redrive" | "resubmission" | "empty-cache" | "attempt-budget";
  readonly path: Path;
  readonly times: number;
}

/** Requests at some point of the graph for each one at the source, and the factors on the worst way there. */
export interface Flow {
  readonly count: number;
  readonly factors: readonly Factor[];
  readonly product: number;
}

export const ONE: Flow = { count: 1, factors: [], product: 1 };

export function scaled(flow: Flow, by: number): Flow {
  return { ...flow, count: repeated(by, flow.count) };
}

export function multiplied(flow: Flow, factor: Factor): Flow {
  return factor.times === 1 ? flow : chained(flow, { count: factor.times, factors: [factor], product: factor.times });
}

export function chained(first: Flow, then: Flow): Flow {
  const factors = [...first.factors, ...then.factors];
  return { count: repeated(first.count, then.count), factors, product: first.product * then.product };
}

export function merged(one: Flow | undefined, other: Flow): Flow {
  if (!one) return other;
  return { ...(other.product > one.product ? other : one), count: one.count + other.count };
}

/** What is taken to happen at each point. */
export interface Assumptions {
  /** The attempts that a layer makes when it is set off, if its call is ended after `windowUs`. */
  attempts(hop: Hop, layer: Layer, windowUs: Micros): number;
  /** The part of a node's flow that goes on to make its calls. */
  pastCache(node: Node, flow: Flow): Flow;
  probability(hop: Hop): number;
}

export interface Spread {
  /** Attempts at each service, and messages published to each queue. */
  readonly arrivals: Map<Node, Flow>;
  readonly layers: Map<Layer, { readonly hop: Hop; calls: number; retries: number }>;
}

/** How long a request's calls can go on: until the deadline that it was told, or until its caller cancels it. */
interface Windows {
  readonly toldUs: Micros;
  readonly cancelledUs: Micros;
}

/** Requests that reach a node under the same windows. What is repeated above depends on how they end: see `Ending`. */
interface Inflow extends Windows {
  readonly byEnding: readonly Flow[];
}

/**
 * Follows a source's requests down the graph, as far as the queues. Each hop is crossed once for each pair of windows
 * that reaches it, however many ways lead there.
 */
export function spread(
  graph: CallGraph,
  triggersOf: (hop: Hop) => Triggers,
  assumptions: Assumptions,
  source: Node,
  byEnding: readonly Flow[],
): Spread {
  const found: Spread = { arrivals: new Map(), layers: new Map() };
  const inflows = new Map<Node, Map<string, Inflow>>();
  addInflow(inflows, source, { toldUs: Infinity, cancelledUs: Infinity, byEnding });
  for (const node of graph.callersFirst) {
    for (const inflow of inflows.get(node)?.values() ?? []) {
      const flows = inflow.byEnding.map((flow) => assumptions.pastCache(node, flow));
      for (const hop of node.hops) {
        const callsEach = assumptions.probability(hop) * hop.branches;
        if (callsEach === 0) continue;
        const { factors, below } = crossing(hop, inflow, assumptions);
        const { direct, relayed } = triggersOf(hop);
        const calls = ({ ending }: Reaction): Flow => scaled(flows[ending], callsEach);
        const repeatedBy = (reaction: Reaction): Flow =>
          factors.filter((_, index) => reaction.repeats[index]).reduce(multiplied, calls(reaction));
        found.arrivals.set(hop.to, merged(found.arrivals.get(hop.to), repeatedBy(direct)));
        countCalls(found, hop, calls(direct).count, factors);
        if (hop.to.section === "queues") continue;
        addInflow(inflows, hop.to, { ...below, byEnding: relayed.map(repeatedBy) });
      }
    }
  }
  return found;
}

function addInflow(inflows: Map<Node, Map<string, Inflow>>, node: Node, inflow: Inflow): void {
  const own = inflows.get(node) ?? new Map<string, Inflow>();
  const key = `${inflow.toldUs} ${inflow.cancelledUs}`;
  const byEnding = ENDINGS.map((ending) => merged(own.get(key)?.byEnding[ending], inflow.byEnding[ending]));
  inflows.set(node, own.set(key, { ...inflow, byEnding }));
}

/** Whether a call ends when the request that made it is cancelled. One that runs beside others can outlive it. */
export function endsWithCaller(hop: Hop): boolean {
  const alone = hop.branches === 1 && !hop.from.hops.some((other) => other !== hop && other.stage === hop.stage);
  return alone || hop.call.cancel;
}

function crossing(hop: Hop, above: Windows, assumptions: Assumptions): { factors: Factor[]; below: Windows } {
  let windowUs = above.toldUs;
  if (above.cancelledUs < windowUs && endsWithCaller(hop)) windowUs = above.cancelledUs;
  let toldUs = above.toldUs;
  const tells = hop.call.propagateDeadline || above.toldUs < Infinity;
  const factors = hop.layers.map((layer, index): Factor => {
    const { timeout, deadline, hedge, outlivesCaller } = layer.spec;
    if (outlivesCaller && index > 0) windowUs = tells ? toldUs : Infinity;
    const times = assumptions.attempts(hop, layer, Math.min(windowUs, deadline));
    windowUs = Math.min(windowUs, deadline, timeout);
    toldUs = Math.min(toldUs, deadline, timeout);
    return { cause: hedge ? "hedging" : "retries", path: layer.path, times };
  });
  return { factors, below: { toldUs: tells ? toldUs : Infinity, cancelledUs: hop.call.cancel ? windowUs : Infinity } };
}

function countCalls({ layers }: Spread, hop: Hop, outerCalls: number, factors: readonly Factor[]): void {
  let calls = outerCalls;
  for (const [index, layer] of hop.layers.entries()) {
    const counts = layers.get(layer) ?? { hop, calls: 0, retries: 0 };
    counts.calls += calls;
    counts.retries += repeated(factors[index].times - 1, calls);
    layers.set(layer, counts);
    calls = repeated(factors[index].times, calls);
  }
}
