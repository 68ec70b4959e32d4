import { statusList, TRANSIENT_FAILURES } from "../fields/status.js";
import {
  defaulted,
  either,
  type Field,
  type KeyAdvice,
  looseSpelling,
  mapping,
  optional,
  rewritten,
} from "../fields/structure.js";
import { count, flag, oneOf, orNone, orUnlimited } from "../fields/values.js";
import { type Path, type Problem, RunRefused } from "../kernel/problem.js";
import type { Random } from "../kernel/random.js";
import { wholeUs } from "../kernel/sampler.js";
import type { Micros } from "../kernel/time.js";
import type { Strategies } from "./strategies.js";
import { type Chosen, choiceField, type Retry, strategyFor, type Wait } from "./strategy.js";

export interface WaitSpec {
  backoff?: Chosen | null;
  jitter: Chosen;
  retryAfter?: Chosen;
}

export interface RetrySpec extends WaitSpec {
  /** Includes the first; Infinity if unlimited. */
  attempts: number;
  on: string[];
  owner: boolean;
  instance: "any" | "other" | "same" | "next";
  unsafeWrites: "retry" | "never";
}

export const attemptsField: Field<number> = orUnlimited(count(1));

/** Most libraries count retries, and this format counts attempts. */
export const adviseOnRetries: KeyAdvice = (key, value) => {
  if (!/^(?:max|num)?[_-]?retries$/i.test(key)) return undefined;
  const attempts = Number.isInteger(value) ? (value as number) + 1 : "N";
  return `Write attempts: ${attempts} under retry, since attempts include the first.`;
};

export function waitKeys(strategies: Strategies): {
  backoff: ReturnType<typeof optional<Chosen | null>>;
  jitter: Field<Chosen>;
} {
  return {
    backoff: optional(orNone(choiceField(strategies.backoffs, {})), "The wait before each retry; none if left out."),
    jitter: defaulted(choiceField(strategies.jitters, {}), "none", "How the wait is randomised."),
  };
}

/** Keys that change nothing, which their author is unlikely to have meant. */
export function* waitDoubts({ backoff, jitter }: WaitSpec): Iterable<Problem> {
  if (!backoff && jitter.kind !== "none" && jitter.kind !== "additive") {
    const message = `${jitter.kind} jitter spreads the backoff, and there is none. Add backoff: {kind: exponential, base: 100ms}`;
    yield { path: ["jitter"], message };
  }
  if (backoff?.factor !== undefined && (backoff.kind === "fixed" || backoff.kind === "linear")) {
    yield { path: ["backoff", "factor"], message: `a ${backoff.kind} backoff does not use factor` };
  }
}

export function retryField(strategies: Strategies): Field<RetrySpec> {
  const keys = {
    attempts: defaulted(attemptsField, 1, "The most attempts, including the first."),
    on: defaulted(statusList, TRANSIENT_FAILURES, "What is retried: codes, 4xx, 5xx, timeout, connection, refused."),
    ...waitKeys(strategies),
    retryAfter: defaulted(choiceField(strategies.retryAfters, {}), "ignore", "What to do with a Retry-After."),
    owner: defaulted(flag, false, "Marks a failure here as final, so that no layer above retries it."),
    instance: defaulted(
      oneOf(["any", "other", "same", "next"]),
      "any",
      "Where a retry goes: wherever the route says, the same but not to the instance just tried, to that very instance, or to the one after it.",
    ),
    unsafeWrites: defaulted(
      oneOf(["retry", "never"]),
      "retry",
      "With never, a call that can reach a side effect without an idempotency key is not retried.",
    ),
  };
  const policy = mapping(keys, adviseOnRetries);
  const once = rewritten(() => ({}), policy);
  return either([policy, oneOf(["none"])], (input) =>
    typeof input === "string" && looseSpelling(input) === "none" ? once : policy,
  );
}

export function newRetry(): Retry {
  return { number: 0, status: 0, retryAfterUs: -1, memory: 0 };
}

export function neverWaits({ backoff, jitter, retryAfter }: WaitSpec): boolean {
  return !backoff && jitter.kind === "none" && retryAfter?.kind === "ignore";
}

/** The whole wait before a retry: backoff, then jitter, then the reaction to Retry-After. */
export function createWait(spec: WaitSpec, strategies: Strategies, random: Random, path: Path): Wait {
  const backoff: Wait = spec.backoff
    ? strategyFor(strategies.backoffs, spec.backoff).create(spec.backoff, { random })
    : () => 0;
  const baseUs = Number(spec.backoff?.base ?? 0);
  const capUs = Number(spec.backoff?.cap ?? Infinity);
  const jittered = strategyFor(strategies.jitters, spec.jitter).create(spec.jitter, { backoff, baseUs, capUs, random });
  const react =
    spec.retryAfter && strategyFor(strategies.retryAfters, spec.retryAfter).create(spec.retryAfter, { random });
  return (retry) => {
    const ownUs = jittered(retry);
    const waitUs = react && retry.retryAfterUs >= 0 ? react(retry.retryAfterUs, ownUs) : ownUs;
    if (typeof waitUs !== "number" || !(waitUs >= 0)) {
      throw new RunRefused(path, `the backoff gave a wait of ${waitUs}; it must be 0 or more microseconds`);
    }
    return wholeUs(waitUs);
  };
}

/** The waits before the first `retries` retries if every draw came out at `luck`: 0 for the shortest, 1 for the longest. */
export function waitsAtLuck(spec: WaitSpec, strategies: Strategies, retries: number, luck: number): Micros[] {
  const wait = createWait(spec, strategies, () => luck, []);
  const retry = { ...newRetry(), status: 503 };
  return Array.from({ length: retries }, () => {
    retry.number++;
    return wait(retry);
  });
}
