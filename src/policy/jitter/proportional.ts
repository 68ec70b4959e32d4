import { wholeUs } from "../../kernel/sampler.js";
import { defineJitter } from "../strategy.js";

/** b × U(1 − below, 1 + above) */
export const proportionalJitter = defineJitter({
  kind: "proportional",
  options: (f) => ({
    spread: f.defaulted(f.share, "20%", "How far the wait may fall on either side of the backoff."),
    below: f.optional(f.share, "Replaces spread on the short side."),
    above: f.optional(f.ratio, "Replaces spread on the long side."),
    capped: f.defaulted(f.flag, false, "Whether the backoff's cap also limits the wait after jitter."),
  }),
  create({ spread, below = spread, above = spread, capped }, { backoff, capUs, random }) {
    const longestUs = capped ? capUs : Infinity;
    return (retry) => wholeUs(Math.min(longestUs, backoff(retry) * (1 - below + (below + above) * random())));
  },
});
