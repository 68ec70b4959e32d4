import { defineBackoff } from "../strategy.js";
import { baseAndCap, capBelowBase, unusedFactor } from "./base-and-cap.js";

export const linearBackoff = defineBackoff({
  kind: "linear",
  options: () => ({ ...baseAndCap, ...unusedFactor }),
  problems: capBelowBase,
  create:
    ({ base, cap }) =>
    (retry) =>
      Math.min(cap, base * retry.number),
});
