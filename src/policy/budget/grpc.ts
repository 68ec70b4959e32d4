import { OK } from "../../fields/status.js";
import { defineBudget } from "../strategy.js";
import { ROUNDING_SLACK } from "../token-buckets.js";

// gRPC keeps three decimals.
const TOKEN = 1000;

/** gRPC's retry throttling: each retryable failure costs a token, and retries stop at half of the maximum. */
export const grpcBudget = defineBudget({
  kind: "grpc",
  options: (f) => ({
    maxTokens: f.defaulted(f.number(0.001, 1000), 10, "Tokens at the start, and the most there can be."),
    tokenRatio: f.defaulted(f.number(0.001, 1000), 0.1, "Tokens that each success adds."),
    checked: f.defaulted(
      f.oneOf(["before-wait", "after-wait"]),
      "before-wait",
      "Whether a retry is judged before its backoff, as in grpc-go, or after it, as in grpc-js.",
    ),
  }),
  create({ maxTokens, tokenRatio, checked }, { slots }) {
    const full = Math.floor(maxTokens * TOKEN + ROUNDING_SLACK);
    const perSuccess = Math.floor(tokenRatio * TOKEN + ROUNDING_SLACK);
    const tokens = new Int32Array(slots).fill(full);
    const overHalf = (slot: number): boolean => tokens[slot] * 2 > full;
    return {
      attemptEnded(slot, { status, retryable }) {
        if (status === OK) tokens[slot] = Math.min(full, tokens[slot] + perSuccess);
        else if (retryable) tokens[slot] = Math.max(0, tokens[slot] - TOKEN);
      },
      ...(checked === "before-wait"
        ? { allowsRetry: overHalf }
        : { allowsAttempt: (slot, number) => number === 1 || overHalf(slot) }),
    };
  },
});
