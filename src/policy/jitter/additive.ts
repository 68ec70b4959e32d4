import { wholeUs } from "../../kernel/sampler.js";
import { defineJitter } from "../strategy.js";

/** b + U(0, max) */
export const additiveJitter = defineJitter({
  kind: "additive",
  options: (f) => ({ max: f.required(f.duration, "The most that is added to the backoff.") }),
  create:
    ({ max }, { backoff, random }) =>
    (retry) =>
      wholeUs(backoff(retry) + max * random()),
});
