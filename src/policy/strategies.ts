import { byStatusBackoff } from "./backoff/by-status.js";
import { exponentialBackoff } from "./backoff/exponential.js";
import { fixedBackoff } from "./backoff/fixed.js";
import { immediateFirstBackoff } from "./backoff/immediate-first.js";
import { linearBackoff } from "./backoff/linear.js";
import { consecutiveBreaker } from "./breaker/consecutive.js";
import { rateBreaker } from "./breaker/rate.js";
import { concurrencyBudget } from "./budget/concurrency.js";
import { grpcBudget } from "./budget/grpc.js";
import { guardBudget } from "./budget/guard.js";
import { ratioBudget } from "./budget/ratio.js";
import { tokenBudget } from "./budget/tokens.js";
import { additiveJitter } from "./jitter/additive.js";
import { decorrelatedJitter } from "./jitter/decorrelated.js";
import { equalJitter } from "./jitter/equal.js";
import { fullJitter } from "./jitter/full.js";
import { noJitter } from "./jitter/none.js";
import { pollyJitter } from "./jitter/polly.js";
import { proportionalJitter } from "./jitter/proportional.js";
import {
  ignoreRetryAfter,
  jitterRetryAfter,
  longerOfRetryAfter,
  obeyRetryAfter,
  type ReactionStrategy,
} from "./retry-after/reactions.js";
import type { BackoffStrategy, BreakerStrategy, GateStrategy, JitterStrategy } from "./strategy.js";
import { adaptiveThrottle } from "./throttle/adaptive.js";
import { cubicThrottle } from "./throttle/cubic.js";

/** Every kind that a scenario may name, by family. */
export interface Strategies {
  readonly backoffs: readonly BackoffStrategy[];
  readonly jitters: readonly JitterStrategy[];
  readonly retryAfters: readonly ReactionStrategy[];
  readonly budgets: readonly GateStrategy[];
  readonly breakers: readonly BreakerStrategy[];
  readonly throttles: readonly GateStrategy[];
}

/** A user's own kinds. */
export type Plugin = Partial<Strategies>;

export const BUILT_IN_STRATEGIES: Strategies = {
  backoffs: [fixedBackoff, linearBackoff, exponentialBackoff, byStatusBackoff, immediateFirstBackoff],
  jitters: [noJitter, equalJitter, fullJitter, decorrelatedJitter, proportionalJitter, additiveJitter, pollyJitter],
  retryAfters: [ignoreRetryAfter, obeyRetryAfter, jitterRetryAfter, longerOfRetryAfter],
  budgets: [ratioBudget, tokenBudget, concurrencyBudget, grpcBudget, guardBudget],
  breakers: [consecutiveBreaker, rateBreaker],
  throttles: [adaptiveThrottle, cubicThrottle],
};
