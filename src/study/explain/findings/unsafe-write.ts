import { CONNECTION_FAILURE, TIMEOUT } from "../../../fields/status.js";
import type { Hop, Node } from "../call-graph.js";
import type { Layer } from "../layers.js";
import { redeliveryOf } from "../redelivery.js";
import { remembered } from "../remembered.js";
import { layerInWords, type Rule } from "./rule.js";

/** After these, the caller cannot know whether the work was committed. A 429 says that it was not. */
function retriesInDoubt({ spec, retries }: Layer): boolean {
  return Boolean(spec.hedge) || retries[TIMEOUT] === 1 || retries[CONNECTION_FAILURE] === 1 || retries.includes(1, 500);
}

function writes({ to }: Hop): boolean {
  return to.section === "services" && Boolean(to.spec.sideEffect);
}

/** Finds the first write at or below a node whose key is not one of these. */
function writeFinder(safeKeys: readonly string[]): (node: Node) => Hop | undefined {
  const below = remembered((node: Node): Hop | undefined => {
    for (const hop of node.hops) {
      const found = writes(hop) ? (safeKeys.includes(hop.call.idempotencyKey) ? undefined : hop) : below(hop.to);
      if (found) return found;
    }
    return undefined;
  });
  return below;
}

function cause({ call, target, path }: Hop): string {
  const key =
    call.idempotencyKey === "none"
      ? "no idempotency key"
      : `a key that is made anew ${call.idempotencyKey.replace("-", " ")}`;
  return `${target} commits a side effect, and ${layerInWords(path)} sends ${key}`;
}

function keyFix({ path }: Hop): string {
  return `Set ${path.join(".")}.idempotencyKey: once`;
}

export const unsafeWrite: Rule = {
  name: "unsafe-write",
  *find({ graph }) {
    const unsafeToRetry = writeFinder(["once", "per-submission"]);
    for (const hop of graph.hops) {
      const layer = hop.layers.find((each) => each.attempts > 1 && retriesInDoubt(each));
      const write = hop.unsafe && (writes(hop) ? hop : unsafeToRetry(hop.to));
      if (!layer || !write) continue;
      yield {
        path: [...layer.path, layer.spec.hedge ? "hedge" : "retry"],
        message: `${cause(write)}. A further attempt after a late or lost reply commits it twice.`,
        fix: `${keyFix(write)}, or retry.unsafeWrites: never here.`,
      };
    }
    // A resubmission or a redelivery is a new submission.
    const unsafeToStartOver = writeFinder(["once"]);
    for (const node of graph.nodes) {
      const write = unsafeToStartOver(node);
      if (write && node.section === "clients" && node.spec.resubmit?.limit) {
        const message = `${cause(write)}. A user who tries again after a late or lost reply commits it twice.`;
        yield { path: [...node.path, "resubmit"], message, fix: `${keyFix(write)}.` };
      } else if (write && node.section === "queues" && redeliveryOf(node).deliveries > 1) {
        const message = `${cause(write)}. A message that is delivered again commits it twice.`;
        yield { path: redeliveryOf(node).path, message, fix: `${keyFix(write)}.` };
      }
    }
  },
};
