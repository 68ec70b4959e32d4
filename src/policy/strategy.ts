import * as kit from "../fields/kit.js";
import type { Status } from "../fields/status.js";
import { type Field, type Keys, kinds, ruled, type ValuesOf } from "../fields/structure.js";
import type { Problem } from "../kernel/problem.js";
import type { Random } from "../kernel/random.js";
import type { Clock, Micros } from "../kernel/time.js";

export type FieldKit = typeof kit;

/** One `kind` of something in a scenario: its options, and how to make it. Built-ins and plug-ins are both these. */
export interface Strategy<Context, Product, Options extends Keys = Keys> {
  readonly kind: string;
  /** Durations arrive as whole microseconds, rates as a number a second, shares from 0 to 1. */
  options?(fields: FieldKit): Options;
  /** Options that contradict each other, at paths relative to them. */
  problems?(options: ValuesOf<Options>): Iterable<Problem>;
  /** Called once for each place that uses the kind, in each run. */
  create(options: ValuesOf<Options>, context: Context): Product;
}

/** A strategy as a scenario names it: the kind, with its options beside it. */
export interface Chosen {
  readonly kind: string;
  readonly [option: string]: unknown;
}

/** Makes a `define…` function, which does nothing but infer the type of a strategy's options. */
export function definer<Context, Product>(): <Options extends Keys>(
  strategy: Strategy<Context, Product, Options>,
) => Strategy<Context, Product> {
  return (strategy) => strategy as Strategy<Context, Product>;
}

/** Reads a choice among `strategies`, each with its own options and the `shared` ones. */
export function choiceField<Shared extends Keys>(
  strategies: readonly Omit<Strategy<never, unknown>, "create">[],
  shared: Shared,
): Field<Chosen & ValuesOf<Shared>> {
  const field = kinds<Chosen & ValuesOf<Shared>>(
    strategies.map((strategy) => [strategy.kind, { ...shared, ...strategy.options?.(kit) }]),
  );
  return ruled(field, (chosen) => strategyFor(strategies, chosen).problems?.(chosen) ?? []);
}

export function strategyFor<Kind extends { readonly kind: string }>(strategies: readonly Kind[], chosen: Chosen): Kind {
  const strategy = strategies.find(({ kind }) => kind === chosen.kind);
  if (!strategy) throw new RangeError(`no strategy has the kind "${chosen.kind}": its plug-in was not passed on`);
  return strategy;
}

/** The retry being planned. One object is reused for every retry, so read it and do not keep it. */
export interface Retry {
  /** 1 for the first retry. */
  number: number;
  /** How the attempt before it ended. */
  status: Status;
  /** What the server asked for in Retry-After, or -1. */
  retryAfterUs: Micros;
  /** A number that belongs to the one call: 0 at its first retry, then whatever was left here. */
  memory: number;
}

/** How long to wait before a retry, in microseconds. Backoffs are these, and jitters wrap them. */
export type Wait = (retry: Retry) => Micros;

export interface BackoffContext {
  readonly random: Random;
}

export interface JitterContext extends BackoffContext {
  /** The wait without jitter. */
  readonly backoff: Wait;
  /** The backoff's `base` and `cap`; 0 and Infinity where it has none. */
  readonly baseUs: Micros;
  readonly capUs: Micros;
}

/** An attempt that has ended. One object is reused for every attempt, so read it and do not keep it. */
export interface Attempt {
  /** 1 for a call's first. */
  number: number;
  status: Status;
  /** How the call's attempt before this one ended; meaningless for the first. */
  previousStatus: Status;
  /** Whether it counts against the target: 5xx, 429, timeout or connection failure, unless a breaker's `on` differs. */
  failed: boolean;
  /** Whether the call's `retry.on` covers it. */
  retryable: boolean;
  elapsedUs: Micros;
}

export interface GateContext {
  /** How many separate states to keep: one for each caller instance, or as the `scope` says. */
  readonly slots: number;
  readonly clock: Clock;
  readonly random: Random;
}

/**
 * A defence that watches a call's attempts and may refuse some. `slot` says whose state applies.
 * Every gate is asked before any is charged, so the `allows…` methods spend nothing.
 */
export interface Gate {
  callStarted?(slot: number): void;
  /** Holds an attempt back for a while. It is then asked again, until it gives 0 and the attempt goes. */
  delayUs?(slot: number): Micros;
  /** Asked just before each attempt; `number` is 1 for a call's first. */
  allowsAttempt?(slot: number, number: number): boolean;
  attemptSent?(slot: number): void;
  /** Follows each `attemptSent`, also when the attempt timed out or was cancelled. */
  attemptEnded?(slot: number, attempt: Attempt): void;
  /** Asked before the backoff, with the status that prompts the retry. */
  allowsRetry?(slot: number, status: Status): boolean;
  retryGranted?(slot: number, status: Status): void;
  /** Follows each `retryGranted`, when that retry has ended or will never be sent. */
  retryEnded?(slot: number): void;
}

/** Says when a breaker opens. The states, probes and ramp around it are the same for every rule. */
export interface TripRule {
  /** Records an attempt made while the breaker was closed; true opens it. */
  trips(slot: number, attempt: Attempt): boolean;
  /** Forgets everything: the breaker has changed state. */
  reset(slot: number): void;
  /** Judges a half-open probe, of which `last` completes the sample. By default any failure reopens. */
  reopens?(slot: number, attempt: Attempt, last: boolean): boolean;
  /** The most probes that the rule needs for a verdict. */
  readonly sample?: number;
}

export type BackoffStrategy = Strategy<BackoffContext, Wait>;
export type JitterStrategy = Strategy<JitterContext, Wait>;
export type GateStrategy = Strategy<GateContext, Gate>;
export type BreakerStrategy = Strategy<GateContext, TripRule>;

export const defineBackoff = definer<BackoffContext, Wait>();
export const defineJitter = definer<JitterContext, Wait>();
export const defineBudget = definer<GateContext, Gate>();
export const defineThrottle = definer<GateContext, Gate>();
export const defineBreaker = definer<GateContext, TripRule>();
