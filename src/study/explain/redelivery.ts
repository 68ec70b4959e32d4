import type { Path } from "../../kernel/problem.js";
import type { Micros } from "../../kernel/time.js";
import type { WaitSpec } from "../../policy/retry.js";
import type { QueueNode } from "./call-graph.js";

/** How a queue hands a message out again. */
export interface Redelivery {
  /** The most deliveries of one message, before any redrive. */
  readonly deliveries: number;
  /** The setting that limits them. */
  readonly path: Path;
  /** A handler slower than this causes another delivery, even if it succeeds. */
  readonly visibilityUs: Micros;
  /** The wait between deliveries, where the scenario sets one. */
  readonly wait: { readonly path: Path; readonly spec: WaitSpec } | null;
}

export function redeliveryOf({ spec, path }: QueueNode): Redelivery {
  if (spec.kind === "sqs") {
    const retryDelay = spec.retryDelay as WaitSpec | null | undefined;
    return {
      deliveries: spec.maxReceives as number,
      path: [...path, "maxReceives"],
      visibilityUs: spec.visibilityTimeout as Micros,
      wait: retryDelay ? { path: [...path, "retryDelay"], spec: retryDelay } : null,
    };
  }
  const retry = spec.retry as WaitSpec & { attempts: number };
  return {
    deliveries: retry.attempts * (1 + (spec.retryTopics as Micros[]).length),
    path: [...path, retry.attempts > 1 ? "retry" : "retryTopics"],
    visibilityUs: Infinity,
    wait: retry.attempts > 1 ? { path: [...path, "retry"], spec: retry } : null,
  };
}
