import {
  defaulted,
  type Field,
  type Keys,
  list,
  mapping,
  named,
  optional,
  required,
  ruled,
  type ValuesOf,
} from "../fields/structure.js";
import { count, flag, orNone, positiveDuration, positiveShare, text } from "../fields/values.js";
import { DAY, MILLISECOND, SECOND } from "../kernel/time.js";
import type { Strategies } from "../policy/strategies.js";
import { alertField } from "./accounts/alerts.js";
import { logPipelineField } from "./accounts/logs.js";
import { priceSetField } from "./accounts/prices.js";
import { actionField } from "./actions/index.js";
import { callerKeys } from "./call/spec.js";
import { type ClientSpec, clientField } from "./client/spec.js";
import type { TimedSpec } from "./faults/fault.js";
import { faultField } from "./faults/index.js";
import { type QueueSpec, queueField } from "./queues/spec.js";
import { type ServiceSpec, serviceField } from "./service/spec.js";

export const FORMAT_VERSION = 1;
export const seedField: Field<number> = count(0, 2 ** 32);
export const seedsField: Field<number> = count(1, 100_000);

const version = ruled(count(1), (given) =>
  given === FORMAT_VERSION
    ? []
    : [
        {
          path: [],
          message: `this release reads version ${FORMAT_VERSION}; version ${given} needs a newer retrystorm`,
        },
      ],
);

const runLength = ruled(positiveDuration, (us) => (us > 30 * DAY ? [{ path: [], message: "the limit is 30d" }] : []));

const resolution = ruled(positiveDuration, (us) =>
  us >= MILLISECOND && (SECOND % us === 0 || us % SECOND === 0)
    ? []
    : [{ path: [], message: "use whole seconds, or at least 1ms that divides a second, such as 100ms" }],
);

const slo = mapping({
  success: defaulted(positiveShare, "90%", "Users are down while less than this share of operations is good."),
  latency: defaulted(positiveDuration, "5s", "An operation is good if it succeeds within this time."),
  acceptDegraded: defaulted(flag, false, "Whether a fallback answer in time is good too."),
});

const limits = mapping({
  inFlight: defaulted(count(1, 50_000_000), 5_000_000, "The most calls or messages under way at once."),
  events: defaulted(count(1, 1e12), 2_000_000_000, "The most events in one run; an attempt takes three or four."),
});

const settingKeys = {
  version: required(version, "The version of the format: 1."),
  name: optional(text, "A short name; the file's if left out."),
  description: optional(text, "What the scenario shows."),
  duration: required(runLength, "How much time is simulated."),
  seed: defaulted(seedField, 1, "The first seed."),
  seeds: optional(seedsField, "How many seeds to run, counting up from seed."),
  resolution: defaulted(resolution, "1s", "The bin width of peak rates, and the finest step of time series."),
  slo: defaulted(slo, {}, "What counts as being down."),
  limits: defaulted(limits, {}, "A run that passes one of these is refused."),
  faults: defaulted(list(faultField, 0, 1000), [], "What breaks, and when."),
  prices: defaulted(named(priceSetField), {}, "Price sets of your own, or edits to the built-in ones."),
  logPipeline: optional(orNone(logPipelineField), "Limits the lines that all services together can log."),
  alerts: defaulted(named(alertField, 100), {}, "Alert rules, to see which fires first."),
};

/**
 * A scenario that has been read: defaults filled in, durations in microseconds, rates a second, shares from 0 to 1,
 * and Infinity for `unlimited` and for a time limit of `none`. Plain data, which can be sent to a worker thread.
 */
export interface Scenario extends ValuesOf<typeof settingKeys> {
  clients: Record<string, ClientSpec>;
  services: Record<string, ServiceSpec>;
  queues: Record<string, QueueSpec>;
  actions: TimedSpec[];
}

/** The keys of a scenario. The loader adds its own beside them, and `layerKeys` to each layer of each call. */
export function scenarioKeys(strategies: Strategies, layerKeys: Keys = {}): Keys {
  const calls = callerKeys(strategies, layerKeys);
  return {
    ...settingKeys,
    clients: defaulted(named(clientField(calls)), {}, "Where operations start."),
    services: defaulted(named(serviceField(calls)), {}, "What serves them."),
    queues: defaulted(named(queueField(strategies, calls), 100), {}, "Message queues, with their consumers."),
    actions: defaulted(list(actionField(strategies), 0, 1000), [], "What operators do, and when."),
  };
}
