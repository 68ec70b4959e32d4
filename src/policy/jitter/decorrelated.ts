import { wholeUs } from "../../kernel/sampler.js";
import { defineJitter } from "../strategy.js";

/** min(cap, U(base, 3 × previous)), where previous starts at base and belongs to the one call. */
export const decorrelatedJitter = defineJitter({
  kind: "decorrelated",
  create:
    (_, { baseUs, capUs, random }) =>
    (retry) => {
      const previousUs = retry.memory || baseUs;
      const waitUs = wholeUs(Math.min(capUs, baseUs + (3 * previousUs - baseUs) * random()));
      retry.memory = waitUs;
      return waitUs;
    },
});
