import { meanUs } from "../../fields/time.js";
import { type Micros, SECOND } from "../../kernel/time.js";
import { sum } from "../../metrics/arithmetic.js";
import { loadOf } from "../../model/traffic/index.js";
import { type ClientNode, type Hop, missRate, type Node, type QueueNode } from "./call-graph.js";
import { remembered } from "./remembered.js";

/** What a client, or a queue's own producers, send. */
export interface Source {
  readonly node: ClientNode | QueueNode;
  /** Its highest steady rate, a second. */
  readonly rate: number;
  /** Operations that come in bursts, on top. */
  readonly burst: number;
  /** Whether some of its users wait for an answer before they ask again. */
  readonly closed: boolean;
}

/** Mean times with no failure and no queueing. Calls side by side count as the slowest of their means. */
export interface HealthyTimes {
  /** One call, there and back. */
  callUs(hop: Hop): Micros;
  /** By stage, weighted by how often each call is made. */
  stagesUs(node: Node): Micros[];
  /** From starting on a request to answering it. */
  requestUs(node: Node): Micros;
}

export function ownWorkUs(node: Node): Micros {
  return node.section === "clients" ? 0 : meanUs(node.spec.latency);
}

export function healthyTimes(): HealthyTimes {
  const callUs = (hop: Hop): Micros => hop.roundTripUs + (hop.to.section === "queues" ? 0 : requestUs(hop.to));
  const stagesUs = remembered((node: Node) => {
    const stages: Micros[] = [];
    for (const hop of node.hops)
      stages[hop.stage] = Math.max(stages[hop.stage] ?? 0, hop.call.probability * callUs(hop));
    return stages;
  });
  const requestUs = (node: Node): Micros => ownWorkUs(node) + missRate(node) * sum(stagesUs(node));
  return { callUs, stagesUs, requestUs };
}

export function sourcesOf(nodes: readonly Node[], durationUs: Micros, times: HealthyTimes): Source[] {
  return nodes.flatMap((node) => {
    if (node.section === "services" || node.spec.traffic.length === 0) return [];
    const loads = node.spec.traffic.map((source) => {
      const { peakRate, herd, streams } = loadOf(source, durationUs);
      const closed = source.kind === "closed" && herd > 0;
      const rate = closed ? 1 / (1 / peakRate + times.requestUs(node) / SECOND / herd) : peakRate;
      const [fromUs, untilUs] = [streams[0]?.fromUs ?? Infinity, streams.at(-1)?.untilUs ?? 0];
      return { rate, burst: closed ? 0 : herd, closed, fromUs, untilUs };
    });
    const begun = loads.filter(({ fromUs }) => fromUs < durationUs);
    const rateAt = (atUs: Micros): number =>
      sum(begun.map(({ rate, fromUs, untilUs }) => (fromUs <= atUs && atUs < untilUs ? rate : 0)));
    return {
      node,
      rate: Math.max(0, ...begun.map(({ fromUs }) => rateAt(fromUs))),
      burst: sum(begun.map(({ burst }) => burst)),
      closed: begun.some(({ closed }) => closed),
    };
  });
}
