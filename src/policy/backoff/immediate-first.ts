import { wholeUs } from "../../kernel/sampler.js";
import { defineBackoff } from "../strategy.js";
import { baseAndCap, capBelowBase } from "./base-and-cap.js";
import { wholePower } from "./exponential.js";

/** urllib3: the first retry never waits, and later ones wait min(cap, base × 2^(n−1)). */
export const immediateFirstBackoff = defineBackoff({
  kind: "immediate-first",
  options: (f) => ({ ...baseAndCap, base: f.required(f.duration, "Half of the wait before the second retry.") }),
  problems: capBelowBase,
  create:
    ({ base, cap }) =>
    ({ number }) =>
      number === 1 ? 0 : wholeUs(Math.min(cap, base * wholePower(2, number - 1))),
});
