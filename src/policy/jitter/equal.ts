import { wholeUs } from "../../kernel/sampler.js";
import { defineJitter } from "../strategy.js";

/** b/2 + U(0, b/2) */
export const equalJitter = defineJitter({
  kind: "equal",
  create:
    (_, { backoff, random }) =>
    (retry) =>
      wholeUs((backoff(retry) * (1 + random())) / 2),
});
