import { type Micros, SECOND } from "../../kernel/time.js";
import { sum } from "../../metrics/arithmetic.js";
import { slotsFor } from "../../model/call/slots.js";
import type { Scope } from "../../model/call/spec.js";
import { harmsIn } from "./attempt-budget.js";
import { allowanceOf, lastingRetries, type Pressure } from "./budgets.js";
import { type CallGraph, type Hop, missRate, type Node } from "./call-graph.js";
import type { Layer } from "./layers.js";
import { type Circumstances, type Reach, reachIn } from "./reach.js";
import { remembered } from "./remembered.js";
import { FIRST_ATTEMPTS, type Flow, multiplied, scaled } from "./spread.js";
import type { Source } from "./traffic.js";
import { triggersIn } from "./triggers.js";
import { type Luck, repeated } from "./waits.js";
import { lastRetries } from "./windows.js";

/** What each source's operations or messages cause under four sets of circumstances. */
export interface Reaches {
  /** Nothing fails. */
  readonly healthy: (source: Node) => Reach;
  /** Failures are instant, waits at their shortest, caches empty, and no budget or breaker acts. */
  readonly worst: (source: Node) => Reach;
  /** The same, if no user resubmits. */
  readonly worstOnce: (source: Node) => Reach;
  /** A failure that lasts: waits are middling, and budgets have spent their reserves. */
  readonly sustained: (source: Node) => Reach;
}

export function reachesIn(graph: CallGraph, sources: readonly Source[]): Reaches {
  const terrain = { graph, triggersOf: triggersIn(graph.scenario), lastRetryUs: lastRetries() };
  const harmsTo = harmsIn(graph);
  const under = (circumstances: Circumstances): ((source: Node) => Reach) => reachIn(terrain, harmsTo, circumstances);
  const probability = (hop: Hop): number => hop.call.probability;
  const pastFullCache = (node: Node, flow: Flow): Flow => scaled(flow, missRate(node));
  const healthy = under({
    attempts: FIRST_ATTEMPTS,
    pastCache: pastFullCache,
    probability,
    redelivery: false,
    resubmission: false,
  });
  const worst: Circumstances = {
    attempts: (hop, layer, windowUs) => attemptsWithin(hop, layer, windowUs, "shortest"),
    pastCache: pastEmptyCache,
    probability,
    redelivery: true,
    resubmission: true,
  };
  const flushed = new Set(graph.scenario.faults.filter(({ kind }) => kind === "flush").map(({ target }) => target));
  const callRate = remembered((layer: Layer) => callsAt(layer, sources, healthy, "rate"));
  const sustained = under({
    ...worst,
    attempts: (hop, layer, windowUs) =>
      Math.min(attemptsWithin(hop, layer, windowUs, "middling"), budgetedAttempts(hop, layer, callRate)),
    pastCache: (node, flow) => (flushed.has(node.name) ? pastEmptyCache : pastFullCache)(node, flow),
  });
  const worstOnce = under({ ...worst, resubmission: false });
  const withResubmission = under(worst);
  const resubmits = (source: Node): boolean => source.section === "clients" && Boolean(source.spec.resubmit);
  return {
    healthy,
    worst: (source) => (resubmits(source) ? withResubmission : worstOnce)(source),
    worstOnce,
    sustained,
  };
}

function pastEmptyCache(node: Node, flow: Flow): Flow {
  if (missRate(node) === 1) return flow;
  const emptied = multiplied(flow, { cause: "empty-cache", path: [...node.path, "cache"], times: 1 / missRate(node) });
  return { ...emptied, count: flow.count };
}

/** The attempts that a layer can start in a window, if each fails as soon as it can. */
function attemptsWithin(hop: Hop, layer: Layer, windowUs: Micros, luck: Luck): number {
  const limitsUs = hop.layers.flatMap(({ spec }) => [spec.timeout, spec.deadline, spec.hedge?.after ?? Infinity]);
  const attemptUs = Math.min(hop.shortestRoundTripUs, ...limitsUs);
  const asksForLess = luck === "shortest" && layer.heedsRetryAfter && layer.spec.retry.retryAfter?.kind !== "longer";
  if (asksForLess) return Math.min(layer.attempts, Math.ceil(windowUs / attemptUs));
  return layer.waits[luck].attemptsBefore(windowUs, attemptUs, layer.attempts);
}

/** Calls at a layer from all sources: a second, or in their bursts. */
export function callsAt(
  layer: Layer,
  sources: readonly Source[],
  reachOf: (source: Node) => Reach,
  per: "rate" | "burst",
): number {
  return sum(sources.map((source) => repeated(source[per], reachOf(source.node).calls.get(layer) ?? 0)));
}

/** How many separate budgets or breakers share a hop's calls. */
export function statesOf({ from, to }: Hop, scope: Scope): number {
  const callers = from.section === "queues" ? from.spec.consumers : from.spec.instances;
  return slotsFor(scope, { callers, targets: to.section === "services" ? to.spec.instances : 1 }).count;
}

/** What each of a layer's budgets meets, given the calls a second of all of them. Attempts fail at once. */
export function pressureOn(hop: Hop, layer: Layer, scope: Scope, callsPerSecond: number): Pressure {
  const retries = Math.min(layer.attempts - 1, RETRIES_AVERAGED);
  return {
    callsPerSecond: callsPerSecond / statesOf(hop, scope),
    attemptSeconds: hop.roundTripUs / SECOND,
    waitSeconds: layer.waits.middling.totalUs(retries) / retries / SECOND,
  };
}

const RETRIES_AVERAGED = 10;

function budgetedAttempts(hop: Hop, layer: Layer, callRate: (layer: Layer) => number): number {
  const { budget } = layer.spec;
  if (!budget || layer.attempts === 1) return Infinity;
  const pressure = pressureOn(hop, layer, budget.scope, callRate(layer));
  const allowance = allowanceOf(budget, pressure);
  return allowance ? 1 + lastingRetries(allowance, pressure.callsPerSecond) : Infinity;
}

/** The highest amplification at a node among the sources that reach it; undefined if none does. */
export function highestAmplification(
  node: Node,
  sources: readonly Source[],
  reachOf: (source: Node) => Reach,
  healthy: (source: Node) => Reach,
): { times: number; attempts: number; flow: Flow; source: Node } | undefined {
  let highest: ReturnType<typeof highestAmplification>;
  for (const { node: source } of sources) {
    const flow = reachOf(source).arrivals.get(node);
    if (!flow?.count) continue;
    const times = flow.count / (healthy(source).arrivals.get(node)?.count ?? 0);
    if (!highest || times > highest.times) highest = { times, attempts: flow.count, flow, source };
  }
  return highest;
}

/** Attempts a second at a node, with every source at its peak. */
export function rateAt(node: Node, sources: readonly Source[], reachOf: (source: Node) => Reach): number {
  return sum(sources.map((source) => repeated(source.rate, reachOf(source.node).arrivals.get(node)?.count ?? 0)));
}
