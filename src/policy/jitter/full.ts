import { wholeUs } from "../../kernel/sampler.js";
import { defineJitter } from "../strategy.js";

/** U(0, b) */
export const fullJitter = defineJitter({
  kind: "full",
  create:
    (_, { backoff, random }) =>
    (retry) =>
      wholeUs(backoff(retry) * random()),
});
