import { defaulted, type Field, mapping, optional, required, type ValuesOf } from "../../fields/structure.js";
import { time } from "../../fields/time.js";
import { count, duration, orNone, positiveRate, share } from "../../fields/values.js";
import type { Micros } from "../../kernel/time.js";
import type { Strategies } from "../../policy/strategies.js";
import { type Chosen, choiceField } from "../../policy/strategy.js";
import type { CallerKeys, CallerSpec } from "../call/spec.js";
import { producerTrafficField } from "../traffic/index.js";
import type { QueueStyle } from "./delivery.js";
import { kafkaStyle } from "./kafka.js";
import { sqsStyle } from "./sqs.js";

const redrive = mapping({
  at: required(duration, "When the dead letters that are there by then start going back."),
  rate: defaulted(positiveRate, "500/s", "How fast they go back."),
});

const queueKeys = {
  traffic: defaulted(producerTrafficField, [], "Its own producers. Clients and services can also call it to publish."),
  consumers: defaulted(count(1, 100_000), 1, "Each handles one message at a time, and is a caller instance."),
  latency: defaulted(time, "0s", "A handler's own work, before its calls."),
  poison: defaulted(share, "0%", "The share of messages whose handler always fails, before its calls."),
  redrive: optional(orNone(redrive), "Puts the dead letters back, once, as if new."),
};

export type QueueSpec = Chosen & ValuesOf<typeof queueKeys> & CallerSpec & { readonly retention: Micros };

export function queueStyles(strategies: Strategies): QueueStyle[] {
  return [kafkaStyle(strategies), sqsStyle(strategies)];
}

export function queueField(strategies: Strategies, callerKeys: CallerKeys): Field<QueueSpec> {
  return choiceField(queueStyles(strategies), { ...queueKeys, ...callerKeys }) as Field<QueueSpec>;
}
