import { SlidingCounts } from "../sliding-counts.js";
import { type Attempt, defineBreaker } from "../strategy.js";
import { CALLS, type CallWindow, FAILED, lastCalls, SLOW } from "./last-calls.js";

export const DEFAULT_CALLS = 100;

/** Resilience4j and Polly: opens when the share of failed, or slow, calls in a window reaches a threshold. */
export const rateBreaker = defineBreaker({
  kind: "rate",
  options: (f) => ({
    failureRate: f.defaulted(f.positiveShare, "50%", "The share of failures that opens the breaker."),
    slowAfter: f.defaulted(f.orNever(f.positiveDuration), "none", "A call that takes longer than this is slow."),
    slowRate: f.optional(f.positiveShare, "The share of slow calls that opens the breaker; 100% if left out."),
    calls: f.optional(f.count(1, 100_000), "Judges this many of the latest calls; 100 if there is no window."),
    window: f.optional(f.positiveDuration, "Judges the calls of this much time instead."),
    minimumCalls: f.optional(f.count(1), "Calls needed before it can open; 100, or all of calls if that is fewer."),
  }),
  *problems({ calls, window, minimumCalls = 0, slowAfter, slowRate }) {
    if (calls !== undefined && window !== undefined) {
      yield { path: ["window"], message: "give calls (a count) or window (a time), not both" };
    } else if (window === undefined && minimumCalls > (calls ?? DEFAULT_CALLS)) {
      const message = `the breaker remembers ${calls ?? DEFAULT_CALLS} calls, so it could never see ${minimumCalls}`;
      yield { path: ["minimumCalls"], message };
    }
    if (slowRate !== undefined && slowAfter === Infinity) {
      yield { path: ["slowRate"], message: "slowRate needs slowAfter, to say which calls are slow" };
    }
  },
  create({ failureRate, slowAfter, slowRate = 1, calls = DEFAULT_CALLS, window, minimumCalls }, { slots, clock }) {
    const recent: CallWindow =
      window === undefined ? lastCalls(slots, calls) : new SlidingCounts(slots, 3, window, clock);
    const sample = minimumCalls ?? Math.min(DEFAULT_CALLS, calls);

    function overThreshold(slot: number, attempt: Attempt, leastCalls: number): boolean {
      recent.add(slot, CALLS);
      if (attempt.failed) recent.add(slot, FAILED);
      if (attempt.elapsedUs > slowAfter) recent.add(slot, SLOW);
      const seen = recent.total(slot, CALLS);
      if (seen < leastCalls) return false;
      return recent.total(slot, FAILED) / seen >= failureRate || recent.total(slot, SLOW) / seen >= slowRate;
    }

    return {
      sample,
      trips: (slot, attempt) => overThreshold(slot, attempt, sample),
      reopens: (slot, attempt, last) => overThreshold(slot, attempt, 1) && last,
      reset: (slot) => recent.reset(slot),
    };
  },
});
