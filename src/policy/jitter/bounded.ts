import { wholeUs } from "../../kernel/sampler.js";
import { defineJitter } from "../strategy.js";

/**
 * b × U(1 − below, 1 + above), and only then held between min and max. Draws beyond a bound all become the bound, so
 * callers fall back into step there, as they do at Stripe's floor and at Resilience4j's cap.
 */
export const boundedJitter = defineJitter({
  kind: "bounded",
  options: (f) => ({
    below: f.defaulted(f.share, "0%", "How far the wait may fall below the backoff."),
    above: f.defaulted(f.ratio, "0%", "How far the wait may rise above the backoff."),
    min: f.defaulted(f.duration, "0s", "The shortest wait, applied after the draw."),
    max: f.defaulted(f.orNever(f.duration), "none", "The longest wait, applied after the draw."),
  }),
  problems: ({ min, max }) => (max < min ? [{ path: ["max"], message: "max is below min" }] : []),
  create:
    ({ below, above, min, max }, { backoff, random }) =>
    (retry) =>
      wholeUs(Math.max(min, Math.min(max, backoff(retry) * (1 - below + (below + above) * random())))),
});
