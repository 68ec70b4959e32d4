import type { Gate } from "./strategy.js";

/** Refuses an attempt while `limit` others are in flight. */
export function bulkhead(limit: number, slots: number): Gate {
  const inFlight = new Int32Array(slots);
  return {
    allowsAttempt: (slot) => inFlight[slot] < limit,
    attemptSent: (slot) => void inFlight[slot]++,
    attemptEnded: (slot) => void inFlight[slot]--,
  };
}
