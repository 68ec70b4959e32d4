import { defaulted, type Field, optional, required } from "../../fields/structure.js";
import { duration, number, orNever } from "../../fields/values.js";
import type { Problem } from "../../kernel/problem.js";
import type { Micros } from "../../kernel/time.js";

export const baseAndCap: { base: Field<Micros>; cap: Field<Micros> } = {
  base: required(duration, "The wait before the first retry, without jitter."),
  cap: defaulted(orNever(duration), "none", "The longest wait."),
};

/** Accepted, so that an override of `kind` alone works on an exponential backoff. */
export const unusedFactor = { factor: optional(number(1, 1000), "Only an exponential backoff uses it.") };

export function capBelowBase({ base, cap }: { base: Micros; cap: Micros }): Problem[] {
  return cap < base ? [{ path: ["cap"], message: "cap is below base, so base would never be used" }] : [];
}
