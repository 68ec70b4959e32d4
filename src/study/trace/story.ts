import type { Stamp } from "../../run/result.js";

/** The stories of a few operations and messages of one run. Times are seconds from the start of the run. */
export interface Trace extends Stamp<"trace"> {
  readonly name: string;
  readonly seed: number;
  /** When the run stopped. */
  readonly until: number;
  readonly stories: readonly Story[];
}

export type PickedAs = "slowest" | "failed" | "most-attempts" | "unfinished";

export interface Story {
  readonly pickedAs: readonly PickedAs[];
  /** An operation or a message. */
  readonly root: Step;
  /** For an operation, its attempts at all layers, as the `attempts` metric counts them; for a message, deliveries. */
  readonly attempts: number;
  /** Whether it had more steps than a story holds, so that the later ones are missing. */
  readonly truncated: boolean;
}

/**
 * - `operation`, `delivery`: hold calls. A `message` holds deliveries
 * - `call`: holds attempts, and the `wait`, `held` and `refusal` steps between them
 * - `attempt`: the caller's view. It holds a request, or the call of the next layer under `via`
 * - `request`: the service's view, which can outlast the attempt. It holds `queued`, `work` and calls
 */
export type StepKind =
  | "operation"
  | "message"
  | "delivery"
  | "call"
  | "attempt"
  | "request"
  | "queued"
  | "work"
  | "wait"
  | "held"
  | "refusal";

export interface Step {
  readonly kind: StepKind;
  /** The client, queue, call, layer or service that it belongs to. */
  readonly name: string;
  readonly from: number;
  /** Null if the run stopped first. */
  until: number | null;
  /** `ok`, `degraded`, a status such as `503` or `timeout`, or a message's fate. */
  outcome?: string;
  /** Why it was refused, turned away or given up. */
  reason?: string;
  /** Which submission, delivery or attempt it is, from 1. */
  number?: number;
  /** The client's or the service's instance, the consumer, or the shard of a fan-out's call. */
  instance?: number;
  /** For a call: its place in the scenario. */
  path?: string;
  /** For an attempt: whether an earlier one was still unanswered. */
  hedge?: boolean;
  /** For a request: what became of its answer, if the caller did not get it. */
  reply?: "late" | "lost";
  /** In the order in which they began. */
  readonly steps: Step[];
}
