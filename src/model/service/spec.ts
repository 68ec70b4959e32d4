import { defaulted, type Field, mapping, optional, required, ruled, type ValuesOf } from "../../fields/structure.js";
import { time } from "../../fields/time.js";
import { count, duration, flag, oneOf, orNever, orNone, orUnlimited, share } from "../../fields/values.js";
import type { Problem } from "../../kernel/problem.js";
import { billingField } from "../accounts/billing.js";
import { logsField } from "../accounts/logs.js";
import type { CallerKeys, CallerSpec } from "../call/spec.js";
import { autoscaleField } from "./autoscale.js";
import { cacheField } from "./cache.js";
import { crashField } from "./crash.js";
import { statusMixField } from "./errors.js";
import { recoveryField } from "./outages.js";
import { rateLimitField } from "./rate-limit.js";
import { shedField } from "./shed.js";
import { sideEffectField } from "./side-effect.js";
import { warmupField } from "./warmup.js";

const queue = mapping({
  limit: defaulted(orUnlimited(count()), "unlimited", "The most requests waiting at an instance; one more gets a 503."),
  order: defaulted(oneOf(["fifo", "lifo"]), "fifo", "Which waiting request is served next."),
  maxWait: defaulted(
    orNever(duration),
    "none",
    "A request that waited longer than this gets a 503 in place of a worker.",
  ),
  dropAbandoned: defaulted(flag, false, "Whether a request whose caller has left is dropped in place of being served."),
});

const serviceKeys = {
  instances: defaulted(count(1, 1_000_000), 1, "Copies of the service, or its shards."),
  workers: required(orUnlimited(count(1)), "Requests that one instance serves at once."),
  latency: required(time, "A request's own work, before its calls."),
  latencyPerInFlight: defaulted(duration, "0s", "Added for each request in service when one starts, itself included."),
  queue: defaulted(queue, {}, "Where requests wait for a worker."),
  errorRate: defaulted(share, "0%", "The share of requests that fail after their latency."),
  errors: optional(statusMixField, "The statuses of those failures, such as {503: 80%, 400: 20%}; 500 if left out."),
  recovery: optional(orNone(recoveryField), "What an instance needs to come back after an outage or a crash."),
  contention: optional(orNone(oneOf(["optimistic"])), "Work gets a 409 if other work committed while it ran."),
  cache: optional(orNone(cacheField), "A hit skips the service's calls."),
  rateLimit: optional(orNone(rateLimitField), "Turns away requests beyond a rate."),
  shed: optional(orNone(shedField), "Turns away requests beyond a load."),
  rejectionCost: defaulted(duration, "0s", "Worker time that turning a request away takes."),
  warmup: optional(orNone(warmupField), "An instance that comes up gains its workers gradually."),
  crash: optional(orNone(crashField), "An overloaded instance dies with all that it holds."),
  autoscale: optional(orNone(autoscaleField), "Adds and removes instances to hold a utilisation."),
  sideEffect: optional(orNone(sideEffectField), "Each success commits something that must not happen twice."),
  logs: optional(orNone(logsField), "What the service logs."),
  billing: optional(orNone(billingField), "What the service costs."),
};

export type ServiceSpec = ValuesOf<typeof serviceKeys> & CallerSpec;

function* serviceProblems(spec: ServiceSpec): Iterable<Problem> {
  for (const key of ["warmup", "autoscale"] as const) {
    if (spec[key] && spec.workers === Infinity)
      yield { path: [key], message: `${key} needs a limited number of workers` };
  }
  if (spec.autoscale && spec.autoscale.max < spec.instances) {
    yield { path: ["autoscale", "max"], message: `max is below the ${spec.instances} instances that it starts with` };
  }
  if (spec.cache && Object.keys(spec.calls).length === 0) {
    yield { path: ["cache"], message: "a cache hit skips the service's calls, and it has none" };
  }
  if (spec.crash && spec.crash.downFor === 0 && !spec.recovery) {
    yield { path: ["crash"], message: "a crash needs downFor, or a recovery on the service" };
  }
  const mostHeld = spec.workers + spec.queue.limit;
  if (spec.crash && spec.crash.above > mostHeld) {
    yield { path: ["crash", "above"], message: `workers and queue hold ${mostHeld} requests, so it could never crash` };
  }
}

export function serviceField(callerKeys: CallerKeys): Field<ServiceSpec> {
  return ruled(mapping({ ...serviceKeys, ...callerKeys }), serviceProblems);
}
