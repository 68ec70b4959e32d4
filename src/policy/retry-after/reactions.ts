import { wholeUs } from "../../kernel/sampler.js";
import type { Micros } from "../../kernel/time.js";
import { type BackoffContext, definer, type Strategy } from "../strategy.js";

/** The wait, given what the server asked for and what the caller's own backoff came to. */
export type Reaction = (retryAfterUs: Micros, backoffUs: Micros) => Micros;
export type ReactionStrategy = Strategy<BackoffContext, Reaction>;

const defineReaction = definer<BackoffContext, Reaction>();

export const ignoreRetryAfter = defineReaction({ kind: "ignore", create: () => (_, backoffUs) => backoffUs });

export const obeyRetryAfter = defineReaction({
  kind: "obey",
  options: (f) => ({
    cap: f.defaulted(f.orNever(f.duration), "none", "The longest wait that the server can ask for."),
  }),
  create:
    ({ cap }) =>
    (retryAfterUs) =>
      Math.min(cap, retryAfterUs),
});

export const jitterRetryAfter = defineReaction({
  kind: "jitter",
  options: (f) => ({
    spread: f.defaulted(f.ratio, "50%", "Adds up to this share of the wait that the server asked for."),
    max: f.optional(f.duration, "Adds up to this long instead."),
  }),
  create:
    ({ spread, max }, { random }) =>
    (retryAfterUs) =>
      wholeUs(retryAfterUs + (max ?? retryAfterUs * spread) * random()),
});

export const longerOfRetryAfter = defineReaction({
  kind: "longer",
  options: (f) => ({
    extra: f.defaulted(f.orNever(f.duration), "none", "The most that the server can add to the backoff."),
    cap: f.defaulted(f.orNever(f.duration), "none", "The longest wait."),
  }),
  create:
    ({ extra, cap }) =>
    (retryAfterUs, backoffUs) =>
      Math.min(cap, Math.max(backoffUs, Math.min(retryAfterUs, backoffUs + extra))),
});
