import { wholeUs } from "../../kernel/sampler.js";
import { defineBackoff } from "../strategy.js";
import { baseAndCap, capBelowBase } from "./base-and-cap.js";

// Longer than any run, yet finite, so that jitter can still multiply it by zero.
const LONGEST_US = 2 ** 62;

/** By squaring, because `**` is slow and its last digit differs between Node releases. */
export function wholePower(base: number, exponent: number): number {
  let power = 1;
  for (let square = base, bits = exponent; bits > 0; bits >>= 1, square *= square) if (bits & 1) power *= square;
  return Math.min(power, LONGEST_US);
}

export const exponentialBackoff = defineBackoff({
  kind: "exponential",
  options: (f) => ({ ...baseAndCap, factor: f.defaulted(f.number(1, 1000), 2, "What each wait is multiplied by.") }),
  problems: capBelowBase,
  create:
    ({ base, cap, factor }) =>
    (retry) =>
      wholeUs(Math.min(cap, base * wholePower(factor, retry.number - 1))),
});
