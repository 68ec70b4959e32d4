import type { Micros } from "../../kernel/time.js";
import { createWait, newRetry, type WaitSpec } from "../../policy/retry.js";
import { definer, type Strategy } from "../../policy/strategy.js";
import type { RequestId } from "../engine/tables.js";
import type { Broker } from "./broker.js";

/** A message is a root request, which lasts until it has left the backlog and no handler holds it. */
export type MessageId = RequestId;

/** How one kind of queue gets messages to consumers, and what it does after a failure. */
export interface Delivery {
  /** Messages that could be handled now if a consumer were free. */
  readonly ready: () => number;
  enqueue(message: MessageId): void;
  /** A handler has ended, and its consumer is idle. The message may have left the backlog meanwhile. */
  handled(message: MessageId, consumer: number, deliveryNumber: number, succeeded: boolean): void;
  /** The message is leaving the backlog: stop its timer, or take it out of line. */
  withdraw(message: MessageId): void;
  /** How many consumers there are in all, where that is more than the spec says. */
  readonly consumers?: number;
}

export type QueueStyle = Strategy<Broker, Delivery>;
export const defineQueueStyle = definer<Broker, Delivery>();

/** The wait before a message's nth retry, with its own memory for each message. */
export function messageWait(broker: Broker, key: string, spec: WaitSpec): (message: MessageId, n: number) => Micros {
  const { world } = broker;
  const path = [...broker.path, key];
  const wait = createWait(spec, world.strategies, world.random(path), path);
  const messages = world.requests.attach({ memory: new Float64Array(0) });
  const retry = { ...newRetry(), status: 500 };
  return (message, n) => {
    retry.number = n;
    retry.memory = n === 1 ? 0 : messages.memory[message];
    const waitUs = wait(retry);
    messages.memory[message] = retry.memory;
    return waitUs;
  };
}
