import { defineBudget } from "../strategy.js";
import { ROUNDING_SLACK } from "../token-buckets.js";

/** Envoy: limits retries under way at once. One in backoff holds its place but is not an active request. */
export const concurrencyBudget = defineBudget({
  kind: "concurrency",
  options: (f) => ({
    ratio: f.defaulted(f.ratio, "20%", "Retries allowed at once for each attempt in flight."),
    min: f.defaulted(f.count(), 3, "Retries allowed at once, however few attempts are in flight."),
  }),
  create({ ratio, min }, { slots }) {
    const inFlight = new Int32Array(slots);
    const retrying = new Int32Array(slots);
    return {
      attemptSent: (slot) => void inFlight[slot]++,
      attemptEnded: (slot) => void inFlight[slot]--,
      allowsRetry: (slot) => retrying[slot] < Math.max(min, Math.floor(ratio * inFlight[slot] + ROUNDING_SLACK)),
      retryGranted: (slot) => void retrying[slot]++,
      retryEnded: (slot) => void retrying[slot]--,
    };
  },
});
