import { wholeUs } from "../../kernel/sampler.js";
import { defineJitter } from "../strategy.js";

/**
 * b × U(1 − below, 1 + above), and only then held between min and max. Draws beyond a bound all become the bound, so
 * callers fall back into step there, as they do at Stripe's floor and at Resilience4j's cap.
 */
export const proportionalJitter = defineJitter({
  kind: "proportional",
  options: (f) => ({
    spread: f.optional(f.share, "How far the wait may fall on either side of the backoff; 20% if no side is given."),
    below: f.optional(f.share, "How far it may fall below; spread, or else 0%, if left out."),
    above: f.optional(f.ratio, "How far it may rise above; spread, or else 0%, if left out."),
    min: f.defaulted(f.duration, "0s", "The shortest wait, applied after the draw."),
    max: f.defaulted(f.orNever(f.duration), "none", "The longest wait, applied after the draw."),
  }),
  problems: ({ min, max }) => (max < min ? [{ path: ["max"], message: "max is below min" }] : []),
  create(options, { backoff, random }) {
    const { spread = (options.below ?? options.above) === undefined ? 0.2 : 0, min, max } = options;
    const { below = spread, above = spread } = options;
    return (retry) => wholeUs(Math.max(min, Math.min(max, backoff(retry) * (1 - below + (below + above) * random()))));
  },
});
