import { defineBackoff } from "../strategy.js";
import { baseAndCap, capBelowBase, unusedFactor } from "./base-and-cap.js";

export const fixedBackoff = defineBackoff({
  kind: "fixed",
  options: () => ({ ...baseAndCap, ...unusedFactor }),
  problems: capBelowBase,
  create:
    ({ base }) =>
    () =>
      base,
});
