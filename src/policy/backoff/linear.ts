import { defineBackoff } from "../strategy.js";
import { baseAndCap, capBelowBase } from "./base-and-cap.js";

export const linearBackoff = defineBackoff({
  kind: "linear",
  options: () => baseAndCap,
  problems: capBelowBase,
  create:
    ({ base, cap }) =>
    (retry) =>
      Math.min(cap, base * retry.number),
});
