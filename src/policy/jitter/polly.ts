import { wholeUs } from "../../kernel/sampler.js";
import { wholePower } from "../backoff/exponential.js";
import { defineJitter } from "../strategy.js";

// Polly's constant, which brings the median time of the first retry near to the base.
const SCALE = 1.4;

/**
 * Polly's DecorrelatedJitterBackoffV2: min(cap, base × (F(n) − F(n−1)) / 1.4), where F(n) = 2^t × tanh(√(4t)) and
 * t = n − 1 + U(0, 1). It is not the `decorrelated` of the AWS blog.
 */
export const pollyJitter = defineJitter({
  kind: "polly",
  create:
    (_, { baseUs, capUs, random }) =>
    (retry) => {
      const draw = random();
      const doublings = wholePower(2, retry.number - 1);
      const point = doublings * Math.exp(draw * Math.LN2) * Math.tanh(Math.sqrt(4 * (retry.number - 1 + draw)));
      // Once the power stops growing, a difference of two points could be negative.
      const step = doublings === wholePower(2, retry.number) ? doublings : point - retry.memory;
      retry.memory = point;
      return wholeUs(Math.min(capUs, (baseUs * step) / SCALE));
    },
});
