import { CANCELLED, statusList, TRANSIENT_FAILURES } from "../../fields/status.js";
import { defaulted, list, mapping, optional, required, ruled, type ValuesOf } from "../../fields/structure.js";
import { count, flag, orNone, orUnlimited, positiveDuration, positiveShare } from "../../fields/values.js";
import type { Attempt, Gate, GateContext, TripRule } from "../strategy.js";

const ramp = ruled(
  mapping({
    steps: required(list(positiveShare, 1), "The shares of calls let through, in turn, such as [5%, 25%, 100%]."),
    every: required(positiveDuration, "How long each step lasts."),
  }),
  ({ steps }) =>
    steps.some((step, i) => i > 0 && step <= steps[i - 1]) ? [{ path: ["steps"], message: "steps must rise" }] : [],
);

/** What every kind of breaker has. */
export const breakerKeys = {
  openFor: defaulted(positiveDuration, "30s", "How long it refuses calls before it probes."),
  probes: defaulted(orUnlimited(count(1)), 1, "Calls let through while half-open."),
  ramp: optional(orNone(ramp), "Lets traffic back in by steps once the probes have passed."),
  retriesOnly: defaulted(flag, false, "Refuses only retries; first attempts always go, and serve as the probes."),
  on: defaulted(statusList, TRANSIENT_FAILURES, "What counts as a failure."),
};

export const BREAKER_STATES = ["closed", "open", "half-open", "ramping"] as const;
export type BreakerState = (typeof BREAKER_STATES)[number];
const [CLOSED, OPEN, HALF_OPEN, RAMPING] = [0, 1, 2, 3];

/** The states that every breaker goes through, around the rule that trips it. */
export function breaker(
  { openFor, probes, ramp, retriesOnly }: ValuesOf<typeof breakerKeys>,
  rule: TripRule,
  { slots, clock, random }: GateContext,
  changed: (slot: number, from: BreakerState, to: BreakerState) => void,
): Gate {
  const state = new Uint8Array(slots);
  const sinceUs = new Float64Array(slots);
  // Attempts sent before this belong to an earlier state, and say nothing about this one.
  const judgesFromUs = new Float64Array(slots);
  const probesSent = new Int32Array(slots);
  const probesEnded = new Int32Array(slots);
  const sample = Math.min(probes, rule.sample ?? (probes === Infinity ? 1 : probes));
  const steps = ramp?.steps.filter((step) => step < 1) ?? [];

  function enter(slot: number, next: number): void {
    changed(slot, BREAKER_STATES[state[slot]], BREAKER_STATES[next]);
    if (state[slot] !== RAMPING || next !== CLOSED) rule.reset(slot);
    if (next === HALF_OPEN) judgesFromUs[slot] = clock.nowUs;
    state[slot] = next;
    sinceUs[slot] = clock.nowUs;
    probesSent[slot] = probesEnded[slot] = 0;
  }

  // As in the libraries, time alone changes nothing: the next call finds that the wait is over.
  function admits(slot: number): boolean {
    if (state[slot] === CLOSED) return true;
    if (state[slot] === OPEN) {
      if (clock.nowUs < sinceUs[slot] + openFor) return false;
      enter(slot, HALF_OPEN);
    }
    if (state[slot] === HALF_OPEN) return !retriesOnly && probesSent[slot] < probes;
    const step = Math.floor((clock.nowUs - sinceUs[slot]) / (ramp?.every as number));
    if (step < steps.length) return random() < steps[step];
    enter(slot, CLOSED);
    return true;
  }

  function probeEnded(slot: number, attempt: Attempt): void {
    if (attempt.status === CANCELLED) {
      probesSent[slot]--;
      return;
    }
    const last = ++probesEnded[slot] >= sample;
    if (rule.reopens ? rule.reopens(slot, attempt, last) : attempt.failed) enter(slot, OPEN);
    else if (last) enter(slot, steps.length > 0 ? RAMPING : CLOSED);
  }

  return {
    allowsAttempt: retriesOnly ? (slot) => admits(slot) || true : admits,
    allowsRetry: retriesOnly ? admits : undefined,
    attemptSent(slot) {
      if (state[slot] === HALF_OPEN) probesSent[slot]++;
    },
    attemptEnded(slot, attempt) {
      if (state[slot] === OPEN || clock.nowUs - attempt.elapsedUs < judgesFromUs[slot]) return;
      if (state[slot] === HALF_OPEN) probeEnded(slot, attempt);
      else if (attempt.status !== CANCELLED && rule.trips(slot, attempt)) enter(slot, OPEN);
    },
  };
}
