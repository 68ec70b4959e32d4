import { OK, type Status, TIMEOUT } from "../../fields/status.js";
import { defineBudget } from "../strategy.js";
import { TokenBuckets } from "../token-buckets.js";

/** The AWS SDKs' retry quota, and its relatives: a retry spends tokens, and requests or successes earn them. */
export const tokenBudget = defineBudget({
  kind: "tokens",
  options: (f) => ({
    size: f.required(f.number(), "The most tokens that the bucket holds. It starts full."),
    retryCost: f.defaulted(f.number(), 1, "Tokens that a retry takes."),
    throttleCost: f.optional(f.number(), "Replaces retryCost after a 429."),
    timeoutCost: f.optional(f.number(), "Replaces retryCost after a timeout."),
    perRequest: f.defaulted(f.number(), 0, "Tokens that each new call adds."),
    perSuccess: f.defaulted(f.number(), 0, "Tokens that each success adds."),
    refund: f.defaulted(f.flag, false, "Whether a retry that succeeds gets its cost back, in place of perSuccess."),
    refill: f.defaulted(f.rate, "0/s", "Tokens that time adds."),
  }),
  create(options, { slots, clock }) {
    const { retryCost, throttleCost = retryCost, timeoutCost = retryCost, perRequest, perSuccess, refund } = options;
    const buckets = new TokenBuckets(slots, options.size, options.refill, clock);
    const costAfter = (status: Status): number =>
      status === 429 ? throttleCost : status === TIMEOUT ? timeoutCost : retryCost;
    return {
      callStarted: perRequest > 0 ? (slot) => buckets.add(slot, perRequest) : undefined,
      attemptEnded(slot, { status, number, previousStatus }) {
        if (status === OK) buckets.add(slot, refund && number > 1 ? costAfter(previousStatus) : perSuccess);
      },
      allowsRetry: (slot, status) => buckets.holds(slot, costAfter(status)),
      retryGranted: (slot, status) => buckets.add(slot, -costAfter(status)),
    };
  },
});
