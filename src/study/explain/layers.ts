import { CONNECTION_FAILURE, REFUSED, type Status, statusTable, TIMEOUT } from "../../fields/status.js";
import type { Path } from "../../kernel/problem.js";
import type { Micros } from "../../kernel/time.js";
import { GATE_NAMES } from "../../model/call/gates.js";
import { asHttp } from "../../model/call/relay.js";
import { type LayerSpec, layersOf } from "../../model/call/spec.js";
import type { Edge } from "../../model/graph.js";
import type { Strategies } from "../../policy/strategies.js";
import { remembered } from "./remembered.js";
import { repeated, type WaitsByLuck, waitsByLuck } from "./waits.js";

/** In a list of failures, stands for every HTTP error at once. */
export const ANY_ERROR: Status = 0;
const USUAL_FAILURES = [503, 500, 429, TIMEOUT, CONNECTION_FAILURE];

/** One layer of policy on a hop, with what follows from it and from the layers under it. */
export interface Layer {
  readonly path: Path;
  readonly spec: LayerSpec;
  /** Attempts or hedged copies, including the first; 1 where nothing that it can meet is retried. */
  readonly attempts: number;
  /** Why `attempts` is 1 although the scenario allows more. */
  readonly idleBecause: "unsafe-write" | "owner-below" | "nothing-to-retry" | null;
  readonly on: readonly string[];
  /** Indexed by status, and by ANY_ERROR. */
  readonly retries: Uint8Array;
  /** Over all the failures that it retries. */
  readonly waits: WaitsByLuck;
  readonly waitsAfter: (status: Status) => WaitsByLuck;
  /** Whether a Retry-After from the target can take the place of those waits. */
  readonly heedsRetryAfter: boolean;
  /** False without a timeout, and where the layers under it always give up sooner. */
  readonly timesOut: boolean;
  /** The failures that can come back to it and are not marked final. */
  readonly meets: readonly Status[];
  readonly longestAttemptUs: Micros;
  /** All attempts and waits, within the deadline. */
  readonly longestCallUs: Micros;
}

/** The failures that a layer hands up unmarked, given those that it gave up on. */
export function handedUp({ spec }: Pick<Layer, "spec">, failures: readonly Status[]): readonly Status[] {
  if (spec.retry.owner) return [];
  const own = spec.deadline < Infinity ? [...failures, TIMEOUT] : failures;
  return spec.proxy ? own.map(asHttp) : own;
}

/** Whether a layer sends again after an attempt that ended in one of these, or, hedging, without waiting to see. */
export function sendsAgain({ spec, retries }: Pick<Layer, "spec" | "retries">, failures: readonly Status[]): boolean {
  return Boolean(spec.hedge) || failures.some((status) => retries[status] === 1);
}

/** How long a call takes to make this many attempts of `attemptUs` each, at its longest waits and with no deadline. */
function lengthUs({ spec, waits }: Pick<Layer, "spec" | "waits">, attempts: number, attemptUs: Micros): Micros {
  if (spec.hedge) return repeated(attempts - 1, Math.min(spec.hedge.after, attemptUs)) + attemptUs;
  return waits.longest.startUs(attempts, attemptUs) + attemptUs;
}

/** What a call's layers need to know of its target. */
export interface TargetFacts {
  /** What it can answer in place of success. */
  readonly failures: readonly Status[];
  /** Whether repeating the call can commit a side effect twice. */
  readonly unsafe: boolean;
  readonly sendsRetryAfter: boolean;
}

/** A call's layers, outermost first. */
export function resolveLayers(
  { call, path: callPath }: Edge,
  { failures, unsafe, sendsRetryAfter }: TargetFacts,
  strategies: Strategies,
): Layer[] {
  const layers: Layer[] = [];
  let fromBelow = failures;
  for (const { path, layer: spec } of layersOf(call, callPath).reverse()) {
    const belowUs = layers[0]?.longestCallUs ?? Infinity;
    const { attempts: allowed, on } = spec.hedge ?? spec.retry;
    const retries = statusTable(on);
    retries[ANY_ERROR] = Number(retries.includes(1, 400));
    const timesOut = spec.timeout < Infinity && (spec.timeout <= belowUs || mayTakeLonger(layers));
    const heedsRetryAfter = sendsRetryAfter && spec.retry.retryAfter?.kind !== "ignore";
    const sent = timesOut ? [...fromBelow, TIMEOUT] : fromBelow;
    const idleBecause = allowed === 1 ? null : whyIdle(spec, unsafe, sendsAgain({ spec, retries }, sent), layers);
    const attempts = idleBecause ? 1 : allowed;
    const waitsOver = (statuses: readonly Status[]): WaitsByLuck =>
      waitsByLuck(spec.hedge ? { jitter: { kind: "none" } } : spec.retry, strategies, [...path, "retry"], statuses);
    const retried = [...USUAL_FAILURES, ...on.map(Number)].filter((status) => retries[status] === 1);
    const waits = waitsOver(retried.length > 0 ? retried : USUAL_FAILURES);
    const waitsAfter = remembered((status: Status) => waitsOver([status]));
    const longestAttemptUs = Math.min(spec.timeout, belowUs);
    const longestCallUs = Math.min(spec.deadline, lengthUs({ spec, waits }, attempts, longestAttemptUs));
    const meets = GATE_NAMES.some((name) => spec[name]) ? [...sent, REFUSED] : sent;
    const known = {
      path,
      spec,
      attempts,
      idleBecause,
      on,
      retries,
      waits,
      waitsAfter,
      heedsRetryAfter,
      timesOut,
      meets,
    };
    layers.unshift({ longestAttemptUs, longestCallUs, ...known });
    fromBelow = handedUp({ spec }, meets);
  }
  return layers;
}

/** A Retry-After, or a throttle that holds attempts back, can make these layers slower than their own settings say. */
function mayTakeLonger(layers: readonly Layer[]): boolean {
  return layers.some(({ spec, attempts, heedsRetryAfter }) => spec.throttle || (heedsRetryAfter && attempts > 1));
}

function whyIdle(spec: LayerSpec, unsafe: boolean, retried: boolean, below: readonly Layer[]): Layer["idleBecause"] {
  if (unsafe && spec.retry.unsafeWrites === "never") return "unsafe-write";
  if (retried) return null;
  return below.some((layer) => layer.spec.retry.owner) ? "owner-below" : "nothing-to-retry";
}
