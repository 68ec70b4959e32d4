import type { Path } from "../../../kernel/problem.js";
import type { WaitSpec } from "../../../policy/retry.js";
import { redeliveryOf } from "../redelivery.js";
import { waitsByLuck } from "../waits.js";
import type { Evidence, Rule } from "./rule.js";

const RETRIES_LOOKED_AT = 6;

function* waitsIn({ layers, graph }: Evidence): Iterable<{ path: Path; spec: WaitSpec; attempts: number }> {
  for (const { layer } of layers) {
    if (!layer.spec.hedge) yield { path: [...layer.path, "retry"], spec: layer.spec.retry, attempts: layer.attempts };
  }
  for (const node of graph.nodes) {
    const redelivery = node.section === "queues" ? redeliveryOf(node) : undefined;
    if (redelivery?.wait) yield { ...redelivery.wait, attempts: redelivery.deliveries };
  }
}

/** Judged by the waits themselves, since a plug-in's backoff may bring its own jitter. */
export const noJitter: Rule = {
  name: "no-jitter",
  *find(evidence) {
    for (const { path, spec, attempts } of waitsIn(evidence)) {
      const { shortest, longest } = waitsByLuck(spec, evidence.graph.strategies, path, [503]);
      const retries = Math.min(attempts - 1, RETRIES_LOOKED_AT);
      if (longest.totalUs(retries) === 0 || shortest.totalUs(retries) !== longest.totalUs(retries)) continue;
      yield {
        path: [...path, "backoff"],
        message: "The backoff has no jitter, so callers that fail together come back together, in waves.",
        fix: "Add jitter: full beside backoff.",
      };
    }
  },
};
