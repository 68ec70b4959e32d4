import { statusList, TRANSIENT_FAILURES } from "../../fields/status.js";
import {
  defaulted,
  either,
  type Field,
  type KeyAdvice,
  type Keys,
  list,
  mapping,
  named,
  optional,
  required,
  rewritten,
  ruled,
  type ValuesOf,
} from "../../fields/structure.js";
import { type Time, time } from "../../fields/time.js";
import { count, duration, flag, oneOf, orNever, orNone, positiveDuration, share, text } from "../../fields/values.js";
import type { Path, Problem } from "../../kernel/problem.js";
import type { Micros } from "../../kernel/time.js";
import { breakerKeys } from "../../policy/breaker/states.js";
import { adviseOnRetries, type RetrySpec, retryField } from "../../policy/retry.js";
import type { Strategies } from "../../policy/strategies.js";
import { type Chosen, choiceField } from "../../policy/strategy.js";
import { type EjectionSpec, ejectionField } from "./ejection.js";
import { type JoinSpec, joinField } from "./join.js";
import { ROUTES } from "./routes/index.js";

export type Scope = "call" | "target" | "fleet";
export type BreakerSpec = Chosen & ValuesOf<typeof breakerKeys> & { scope: Scope };

/** The defences that keep state. Null switches one off. */
export interface GateSpecs {
  budget?: (Chosen & { scope: Scope }) | null;
  breaker?: BreakerSpec | null;
  throttle?: (Chosen & { scope: Scope }) | null;
  bulkhead?: { limit: number; scope: Scope } | null;
}

/** One layer of policy on a hop: the call's own, or one under `via`. */
export interface LayerSpec extends GateSpecs {
  timeout: Micros;
  deadline: Micros;
  retry: RetrySpec;
  proxy: boolean;
  outlivesCaller: boolean;
  hedge?: { after: Micros; attempts: number; on: string[] } | null;
}

export const KEY_SCOPES = ["none", "once", "per-submission", "per-call", "per-attempt"] as const;

export interface CallSpec extends LayerSpec {
  /** If left out, the call's own name; see `targetOf`. */
  to?: string;
  /** `all`, or the kind of a route. */
  route: string;
  join?: JoinSpec;
  network: Time;
  probability: number;
  optional: boolean;
  fallback: boolean;
  cancel: boolean;
  propagateDeadline: boolean;
  idempotencyKey: (typeof KEY_SCOPES)[number];
  ejection?: EjectionSpec | null;
  /** Further layers between this one and the network, outermost first. */
  via: Record<string, LayerSpec>;
}

/** What clients, services and queues all have. */
export interface CallerSpec {
  calls: Record<string, CallSpec>;
  /** True for all calls at once, or groups of names that start together. */
  parallel: boolean | string[][];
}

export type CallerKeys = { [Key in keyof CallerSpec]: Field<CallerSpec[Key]> };

export function targetOf(name: string, call: CallSpec): string {
  return call.to ?? name;
}

/** A call's layers of policy, outermost first. */
export function layersOf(call: CallSpec, path: Path): { path: Path; layer: LayerSpec }[] {
  const inner = Object.entries(call.via).map(([name, layer]) => ({ path: [...path, "via", name], layer }));
  return [{ path, layer: call }, ...inner];
}

const scope = defaulted(
  oneOf(["call", "target", "fleet"]),
  "call",
  "Whose state it is: each caller instance's for this call, each caller instance's for each target instance, " +
    "or one for the whole fleet of callers.",
);

export const timeoutField: Field<Micros> = orNever(positiveDuration);

export function gateKeys(strategies: Strategies): {
  [Key in keyof GateSpecs]-?: ReturnType<typeof optional<NonNullable<GateSpecs[Key]> | null>>;
} {
  const limit = required(count(1), "The most attempts in flight at once; one more is refused.");
  return {
    budget: optional(orNone(choiceField(strategies.budgets, { scope })), "Limits retries across calls."),
    breaker: optional(
      orNone(choiceField(strategies.breakers, { scope, ...breakerKeys })),
      "Refuses attempts for a while after failures.",
    ),
    throttle: optional(orNone(choiceField(strategies.throttles, { scope })), "Slows the caller when it is rejected."),
    bulkhead: optional(orNone(mapping({ limit, scope })), "Limits attempts in flight."),
  };
}

const hedge = mapping({
  after: required(duration, "How long to wait for an answer before sending another copy."),
  attempts: defaulted(count(2, 100), 2, "The most copies, including the first."),
  on: defaulted(statusList, TRANSIENT_FAILURES, "Failures that send the next copy at once; any other ends the call."),
});

const adviseOnCallKeys: KeyAdvice = (key, value) =>
  ["attempts", "backoff", "jitter", "on"].includes(key) ? "It belongs under retry." : adviseOnRetries(key, value);

function* layerProblems({ hedge, retry, timeout, deadline }: LayerSpec): Iterable<Problem> {
  if (hedge && retry.attempts > 1) {
    yield { path: ["hedge"], message: "one layer either hedges or retries. Put one of them in a layer under via" };
  }
  if (hedge && hedge.after >= Math.min(timeout, deadline)) {
    yield { path: ["hedge", "after"], message: "the timeout or deadline comes first, so no copy would ever overlap" };
  }
}

function* callProblems(call: CallSpec): Iterable<Problem> {
  yield* layerProblems(call);
  const fansOut = call.route === "all";
  if (call.join && !fansOut) yield { path: ["join"], message: "join needs route: all" };
  if (call.ejection && fansOut) {
    const message = "a fan-out cannot route around an instance. Use a breaker with scope: target";
    yield { path: ["ejection"], message };
  }
  if (call.optional && call.fallback) {
    yield { path: ["fallback"], message: "a call is optional (its failure is ignored) or has a fallback, not both" };
  }
  const layers = layersOf(call, []);
  for (const [index, { path, layer }] of layers.entries()) {
    for (const problem of scopeProblems(layer, fansOut, index === layers.length - 1)) {
      yield { ...problem, path: [...path, ...problem.path] };
    }
  }
}

/** Only the last layer picks an instance, and it picks anew for each attempt. */
export function* scopeProblems(gates: GateSpecs, fansOut: boolean, lastLayer: boolean): Iterable<Problem> {
  for (const key of ["budget", "breaker", "throttle", "bulkhead"] as const) {
    if (gates[key]?.scope !== "target" || fansOut) continue;
    if (key === "budget" || key === "throttle") {
      yield {
        path: [key, "scope"],
        message: `a ${key} acts before an instance is picked, so scope: target needs route: all`,
      };
    } else if (!lastLayer) {
      yield { path: [key, "scope"], message: "only the last layer under via knows the instance. Move it there" };
    }
  }
}

const groups = list(list(text, 2));
const oneGroup = list(text, 2);
const parallel = either<boolean | string[][]>([flag, groups, oneGroup], (input) => {
  if (!Array.isArray(input)) return flag;
  return input.some(Array.isArray) ? groups : rewritten(() => [input], groups);
});

/** `calls` and `parallel`. `extraKeys` are those that the loader reads in a layer and turns into ordinary ones. */
export function callerKeys(strategies: Strategies, extraKeys: Keys): CallerKeys {
  const layerKeys = {
    timeout: defaulted(timeoutField, "none", "How long each attempt may take."),
    deadline: defaulted(timeoutField, "none", "How long all attempts and waits together may take."),
    retry: defaulted(retryField(strategies), {}, "When and how a failed attempt is made again."),
    hedge: optional(orNone(hedge), "Sends copies of a slow attempt, and takes the first success."),
    proxy: defaulted(
      flag,
      false,
      "For a layer under via: it answers with HTTP, so its timeout is a 504 above it, and its other failures a 503.",
    ),
    outlivesCaller: defaulted(
      flag,
      false,
      "For a layer under via: it goes on retrying after the layer above has left.",
    ),
    ...gateKeys(strategies),
    ...extraKeys,
  };
  const layer = ruled(mapping(layerKeys, adviseOnCallKeys) as Field<LayerSpec>, layerProblems);
  const callKeys = {
    to: optional(text, "The service or queue that is called; the call's own name if left out."),
    route: defaulted(
      oneOf([...ROUTES.map(({ kind }) => kind), "all"]),
      "round-robin",
      "How each attempt picks an instance; all is a fan-out with one call for each.",
    ),
    join: optional(joinField, "How many branches of a fan-out must succeed; all if left out."),
    network: defaulted(time, "0.5ms", "The time on the wire, each way."),
    ...layerKeys,
    via: defaulted(named(layer, 8), {}, "Further layers of policy on this hop, outermost first, such as a sidecar."),
    probability: defaulted(share, "100%", "The share of requests that make this call."),
    optional: defaulted(flag, false, "Whether its failure is ignored."),
    fallback: defaulted(flag, false, "Whether its failure is replaced by a degraded answer."),
    cancel: defaulted(flag, false, "Whether the target stops work when the caller stops waiting."),
    propagateDeadline: defaulted(
      flag,
      false,
      "Whether the target, and all below it, learn when the caller will give up.",
    ),
    idempotencyKey: defaulted(oneOf(KEY_SCOPES), "none", "How often a new idempotency key is made."),
    ejection: optional(orNone(ejectionField), "Routes around instances that keep failing."),
  };
  const call = ruled(mapping(callKeys, adviseOnCallKeys) as Field<CallSpec>, callProblems);
  return {
    calls: defaulted(named(call), {}, "The calls that each request makes, in order."),
    parallel: defaulted(parallel, false, "true to make all calls at once, or lists of the calls that start together."),
  };
}
