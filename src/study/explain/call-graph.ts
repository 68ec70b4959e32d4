import { CONNECTION_FAILURE } from "../../fields/status.js";
import { meanUs, type Time } from "../../fields/time.js";
import type { Path } from "../../kernel/problem.js";
import type { Micros } from "../../kernel/time.js";
import { stagesOf } from "../../model/call/plan.js";
import type { ClientSpec } from "../../model/client/spec.js";
import { branchesOf, callersOf, type Edge, edgesOf, unsafeCallTest } from "../../model/graph.js";
import type { QueueSpec } from "../../model/queues/spec.js";
import type { Scenario } from "../../model/scenario.js";
import type { ServiceSpec } from "../../model/service/spec.js";
import type { Strategies } from "../../policy/strategies.js";
import { ANY_ERROR, type Layer, resolveLayers, type TargetFacts } from "./layers.js";

interface NodeOf<Section, Spec> {
  readonly section: Section;
  readonly name: string;
  readonly path: Path;
  readonly spec: Spec;
  /** Its calls, in the order written. */
  readonly hops: Hop[];
  readonly incoming: Hop[];
}

export type ClientNode = NodeOf<"clients", ClientSpec>;
export type ServiceNode = NodeOf<"services", ServiceSpec>;
export type QueueNode = NodeOf<"queues", QueueSpec>;
export type Node = ClientNode | ServiceNode | QueueNode;

/** One call of the scenario, between the two nodes that it joins. */
export interface Hop extends Edge, TargetFacts {
  readonly from: Node;
  readonly to: ServiceNode | QueueNode;
  readonly layers: readonly Layer[];
  readonly branches: number;
  /** Calls of one stage start together, and stages run in turn. */
  readonly stage: number;
  readonly roundTripUs: Micros;
  readonly shortestRoundTripUs: Micros;
}

export interface CallGraph {
  readonly scenario: Scenario;
  readonly strategies: Strategies;
  /** In the order written. */
  readonly nodes: readonly Node[];
  /** Each before all that it calls. */
  readonly callersFirst: readonly Node[];
  readonly hops: readonly Hop[];
}

export function buildCallGraph(scenario: Scenario, strategies: Strategies): CallGraph {
  const nodes = callersOf(scenario).map(
    (caller) => ({ path: [caller.section, caller.name], hops: [], incoming: [], ...caller }) as unknown as Node,
  );
  const byPath = new Map(nodes.map((node) => [node.path.join("."), node]));
  const stages = new Map(nodes.map((node) => [node, stagesOf(node.spec)]));
  const isUnsafe = unsafeCallTest(scenario);
  const hops = edgesOf(scenario).map((edge): Hop => {
    const { call, target } = edge;
    const from = byPath.get(`${edge.section}.${edge.caller}`) as Node;
    const to = (byPath.get(`services.${target}`) ?? byPath.get(`queues.${target}`)) as Hop["to"];
    const facts: TargetFacts = {
      failures: to.section === "services" ? [ANY_ERROR, CONNECTION_FAILURE] : [],
      unsafe: isUnsafe(call, target),
      sendsRetryAfter: sendsRetryAfter(scenario, target),
    };
    // A leading spread would give each hop a hidden class of its own, and they are read millions of times.
    const hop = {
      from,
      to,
      ...edge,
      ...facts,
      layers: resolveLayers(edge, facts, strategies),
      branches: branchesOf(scenario, call, target),
      stage: (stages.get(from) as string[][]).findIndex((names) => names.includes(edge.path[3] as string)),
      roundTripUs: 2 * meanUs(call.network),
      shortestRoundTripUs: 2 * shortestUs(call.network),
    };
    from.hops.push(hop);
    to.incoming.push(hop);
    return hop;
  });
  return { scenario, strategies, nodes, callersFirst: sortedByCalls(nodes), hops };
}

function sortedByCalls(nodes: readonly Node[]): Node[] {
  const targetsFirst = new Set<Node>();
  function visit(node: Node): void {
    if (targetsFirst.has(node)) return;
    for (const { to } of node.hops) visit(to);
    targetsFirst.add(node);
  }
  nodes.forEach(visit);
  return [...targetsFirst].reverse();
}

function sendsRetryAfter({ services, faults, actions }: Scenario, name: string): boolean {
  const timed = [...faults, ...actions].filter(({ target }) => target === name);
  return [services[name]?.rateLimit, services[name]?.shed, ...timed].some((each) => each?.retryAfter !== undefined);
}

function shortestUs(time: Time): Micros {
  return time.kind === "fixed" ? time.value : time.kind === "uniform" ? time.min : 0;
}

/** The share of a node's requests that go on to make its calls while its cache, if it has one, is full. */
export function missRate(node: Node): number {
  return node.section === "services" ? 1 - (node.spec.cache?.hitRate ?? 0) : 1;
}
