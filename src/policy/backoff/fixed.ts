import { defineBackoff } from "../strategy.js";
import { baseAndCap, capBelowBase } from "./base-and-cap.js";

export const fixedBackoff = defineBackoff({
  kind: "fixed",
  options: () => baseAndCap,
  problems: capBelowBase,
  create:
    ({ base }) =>
    () =>
      base,
});
