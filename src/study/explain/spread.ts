import type { Path } from "../../kernel/problem.js";
import type { Micros } from "../../kernel/time.js";
import type { CallGraph, Hop, Node } from "./call-graph.js";
import type { Layer } from "./layers.js";
import { ENDINGS, type Reaction, type Triggers } from "./triggers.js";
import { repeated } from "./waits.js";
import { NO_WINDOWS, type Windows, windowsAcross } from "./windows.js";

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

/** For `Assumptions.attempts`: no layer repeats anything, and so no window matters. */
export const FIRST_ATTEMPTS = (): number => 1;

export const ONE: Flow = { count: 1, factors: [], product: 1 };

export function scaled(flow: Flow, by: number): Flow {
  return by === 1 ? flow : { count: repeated(by, flow.count), factors: flow.factors, product: flow.product };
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
  const { factors, product } = other.product > one.product ? other : one;
  return { count: one.count + other.count, factors, product };
}

/** What holds whatever is assumed. */
export interface Terrain {
  readonly graph: CallGraph;
  readonly triggersOf: (hop: Hop) => Triggers;
  readonly lastRetryUs: (node: Node) => Micros;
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
  readonly layers: Map<Layer, { calls: number; retries: number }>;
}

const MOST_INFLOWS = 8;

/** Requests that reach a node under the same windows. What is repeated above depends on how they end: see `Ending`. */
interface Inflow extends Windows {
  readonly byEnding: readonly Flow[];
}

/**
 * Follows a source's requests down the graph, as far as the queues. Each hop is crossed once for each pair of windows
 * that reaches it, however many ways lead there.
 */
export function spread(
  { graph, triggersOf, lastRetryUs }: Terrain,
  assumptions: Assumptions,
  source: Node,
  byEnding: readonly Flow[],
): Spread {
  const found: Spread = { arrivals: new Map(), layers: new Map() };
  const inflows = new Map<Node, Inflow[]>();
  addInflow(inflows, source, { ...NO_WINDOWS, byEnding });
  for (const node of graph.callersFirst) {
    for (const inflow of fewInflows(inflows.get(node) ?? [])) {
      const flows = inflow.byEnding.map((flow) => assumptions.pastCache(node, flow));
      for (const hop of node.hops) {
        const callsEach = assumptions.probability(hop) * hop.branches;
        if (callsEach === 0) continue;
        const { layersUs, below } = windowsAcross(hop, inflow, lastRetryUs(hop.to));
        const factors = hop.layers.map(
          (layer, index): Factor => ({
            cause: layer.spec.hedge ? "hedging" : "retries",
            path: layer.path,
            times: assumptions.attempts(hop, layer, layersUs[index]),
          }),
        );
        const { direct, relayed } = triggersOf(hop);
        const calls = ({ ending }: Reaction): Flow => scaled(flows[ending], callsEach);
        const repeatedBy = (reaction: Reaction): Flow =>
          factors.filter((_, index) => reaction.repeats[index]).reduce(multiplied, calls(reaction));
        found.arrivals.set(hop.to, merged(found.arrivals.get(hop.to), repeatedBy(direct)));
        countCalls(found, hop, calls(direct).count, factors);
        if (hop.to.section === "queues") continue;
        const { toldUs, cancelledUs } = assumptions.attempts === FIRST_ATTEMPTS ? NO_WINDOWS : below;
        addInflow(inflows, hop.to, { toldUs, cancelledUs, byEnding: relayed.map(repeatedBy) });
      }
    }
  }
  return found;
}

function joined(one: Inflow, other: Inflow): Inflow {
  return {
    toldUs: Math.max(one.toldUs, other.toldUs),
    cancelledUs: Math.max(one.cancelledUs, other.cancelledUs),
    byEnding: ENDINGS.map((ending) => merged(one.byEnding[ending], other.byEnding[ending])),
  };
}

function addInflow(inflows: Map<Node, Inflow[]>, node: Node, inflow: Inflow): void {
  const own = inflows.get(node) ?? [];
  const same = own.findIndex(
    ({ toldUs, cancelledUs }) => toldUs === inflow.toldUs && cancelledUs === inflow.cancelledUs,
  );
  if (same === -1) own.push(inflow);
  else own[same] = joined(own[same], inflow);
  inflows.set(node, own);
}

/**
 * A large graph can bring a node very many different windows. Past a few, neighbours are followed together under the
 * wider of their windows, which can only raise the figures.
 */
function fewInflows(inflows: readonly Inflow[]): readonly Inflow[] {
  if (inflows.length <= MOST_INFLOWS) return inflows;
  const sorted = inflows.toSorted((a, b) => a.toldUs - b.toldUs || a.cancelledUs - b.cancelledUs || 0);
  const size = Math.ceil(sorted.length / MOST_INFLOWS);
  return Array.from({ length: Math.ceil(sorted.length / size) }, (_, group) =>
    sorted.slice(group * size, (group + 1) * size).reduce(joined),
  );
}

function countCalls({ layers }: Spread, hop: Hop, outerCalls: number, factors: readonly Factor[]): void {
  let calls = outerCalls;
  for (const [index, layer] of hop.layers.entries()) {
    const counts = layers.get(layer) ?? { calls: 0, retries: 0 };
    counts.calls += calls;
    counts.retries += repeated(factors[index].times - 1, calls);
    layers.set(layer, counts);
    calls = repeated(factors[index].times, calls);
  }
}
