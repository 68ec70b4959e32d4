import type { ServiceNode } from "../call-graph.js";
import type { ExplainedLoad } from "../explanation.js";
import { wastesWorkAnyway } from "../overload.js";
import { about, type Flaw, type Rule } from "./rule.js";

function retryFix(load: number, limit: number): string {
  const room = limit / load;
  const ratio = Math.min(10, Math.floor((room - 1) * 50));
  const attempts = room > 2 ? `Allow at most ${Math.ceil(room) - 1} attempts over all layers` : "Do not retry";
  return ratio > 0 ? `${attempts}, or add budget: {kind: ratio, ratio: ${ratio}%, floor: 0/s}` : attempts;
}

function* flawsOf(node: ServiceNode, figures: ExplainedLoad): Iterable<Flaw> {
  const { path, name } = node;
  const {
    load,
    capacity,
    sustainedAmplification: times,
    overloadThreshold,
    overloadGuard,
    recoveryThreshold,
  } = figures;
  // Without a bound, all depends on how many operations pile up, which only a run can tell.
  if (times === Infinity) return;
  const storm = `Its load of ${about(load)}/s becomes ${about(load * times)}/s while it fails`;
  if (overloadThreshold !== null && !overloadGuard && load > overloadThreshold && load < capacity) {
    const hasQueue = node.spec.workers < Infinity && !wastesWorkAnyway(node);
    const limit = hasQueue
      ? "a queue.limit that it can serve within its callers' timeouts"
      : "shed, to limit what it holds";
    yield {
      path: [...path, "workers"],
      message: `${name} can stay overloaded after a fault has ended. ${storm}, and it can serve ${about(capacity)}/s.`,
      fix: `${retryFix(load, capacity)}, or give it ${limit}.`,
    };
  }
  if (recoveryThreshold !== null && load > recoveryThreshold && load < recoveryThreshold * times) {
    const limit = recoveryThreshold * times;
    yield {
      path: [...path, "recovery"],
      message: `${name} can never finish a recovery. ${storm}, and from ${about(limit)}/s it loses all that it gains.`,
      fix: `${retryFix(load, limit)}.`,
    };
  }
}

export const sustainedOverload: Rule = {
  name: "sustained-overload",
  *find({ graph, loads, sources, reaches }) {
    const byService = new Map(loads.map((load) => [load.service, load]));
    // Users who wait for their answers, and a queue's consumers, send less as the service slows.
    const closedLoops = [
      ...sources.filter(({ closed }) => closed).map(({ node }) => node),
      ...graph.nodes.filter(({ section }) => section === "queues"),
    ];
    for (const node of graph.nodes) {
      const load = node.section === "services" && byService.get(node.name);
      const selfLimiting = closedLoops.some((loop) => reaches.healthy(loop).arrivals.has(node));
      if (load && !selfLimiting) yield* flawsOf(node, load);
    }
  },
};
