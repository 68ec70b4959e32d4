import { sum } from "../../metrics/arithmetic.js";
import type { CallGraph, ClientNode, Hop, Node } from "./call-graph.js";
import type { Layer } from "./layers.js";
import { remembered } from "./remembered.js";
import { type Assumptions, FIRST_ATTEMPTS, type Flow, multiplied, type Spread, scaled } from "./spread.js";

/** Follows the client's operations with some assumptions changed; by default, one submission of each. */
export type Follow = (changes: Partial<Assumptions>, start?: readonly Flow[]) => Spread;

/** For a node, the layers at which a retry causes attempts there, and how many. The most harmful come first. */
export type Harms = (node: Node) => readonly { readonly layer: Layer; readonly attempts: number }[];

/** Of an operation that makes every call that it may. */
function made({ call }: Hop): number {
  return Math.ceil(call.probability);
}

export function harmsIn({ hops }: CallGraph): Harms {
  const retrying = hops.filter(({ layers }) => layers.some(({ attempts }) => attempts > 1));
  return remembered((node) => {
    const causedBy = remembered((at: Node): number => {
      if (at === node) return 1;
      // An operation's budget does not follow its messages.
      return at.section === "queues" ? 0 : sum(at.hops.map((hop) => made(hop) * hop.branches * causedBy(hop.to)));
    });
    return retrying
      .filter(({ to }) => causedBy(to) > 0)
      .flatMap(({ layers, to }) => layers.map((layer) => ({ layer, attempts: causedBy(to) })))
      .sort((a, b) => b.attempts - a.attempts);
  });
}

/** Lowers each arrival to what the operation's retries can cause, if they are spent where they do the most harm. */
export function applyAttemptBudget(
  { arrivals }: Spread,
  client: ClientNode,
  start: readonly Flow[],
  follow: Follow,
  harmsTo: Harms,
): void {
  const { layers } = follow({ probability: made });
  const eachSubmission = follow({ attempts: FIRST_ATTEMPTS }).arrivals;
  const allSubmissions = client.spec.resubmit ? follow({ attempts: FIRST_ATTEMPTS }, start).arrivals : eachSubmission;
  for (const [node, first] of allSubmissions) {
    let [left, extra] = [client.spec.attemptBudget - 1, 0];
    for (const { layer, attempts } of harmsTo(node)) {
      const retries = Math.min(left, layers.get(layer)?.retries ?? 0);
      extra += retries * attempts;
      left -= retries;
      if (left === 0) break;
    }
    // Where less than one attempt arrives for each operation, only that share of operations can add any.
    const times = 1 + extra / Math.max(1, (eachSubmission.get(node) as Flow).count);
    if (scaled(first, times).count >= (arrivals.get(node) as Flow).count) continue;
    arrivals.set(node, multiplied(first, { cause: "attempt-budget", path: [...client.path, "attemptBudget"], times }));
  }
}
