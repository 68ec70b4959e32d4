import { CANCELLED } from "../../fields/status.js";
import { SECOND } from "../../kernel/time.js";
import { SlidingCounts } from "../sliding-counts.js";
import { defineBudget, type Gate } from "../strategy.js";
import { ROUNDING_SLACK } from "../token-buckets.js";

const DEPOSITS = 0;
const RETRIES = 1;

/** Finagle and Linkerd: retries in the window stay within floor × window + ratio × requests. */
export const ratioBudget = defineBudget({
  kind: "ratio",
  options: (f) => ({
    ratio: f.defaulted(f.ratio, "20%", "Retries allowed for each request in the window."),
    window: f.defaulted(f.positiveDuration, "10s", "How long a request or a retry counts for."),
    floor: f.defaulted(f.rate, "10/s", "Retries allowed on top, whatever the traffic."),
    earnedBy: f.defaulted(
      f.oneOf(["request", "answer"]),
      "request",
      "What earns retries: every request (Finagle), or only answers that need no retry (Linkerd).",
    ),
  }),
  create({ ratio, window, floor, earnedBy }, { slots, clock }): Gate {
    const counts = new SlidingCounts(slots, 2, window, clock);
    const reserve = (floor * window) / SECOND + ROUNDING_SLACK;
    const spending: Gate = {
      allowsRetry: (slot) => reserve + ratio * counts.total(slot, DEPOSITS) - counts.total(slot, RETRIES) >= 1,
      retryGranted: (slot) => counts.add(slot, RETRIES),
    };
    if (earnedBy === "request") return { ...spending, callStarted: (slot) => counts.add(slot, DEPOSITS) };
    return {
      ...spending,
      attemptEnded(slot, { retryable, status }) {
        if (!retryable && status !== CANCELLED) counts.add(slot, DEPOSITS);
      },
    };
  },
});
