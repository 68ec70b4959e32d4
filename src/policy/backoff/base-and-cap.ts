import { defaulted, type Field, required } from "../../fields/structure.js";
import { duration, orNever } from "../../fields/values.js";
import type { Problem } from "../../kernel/problem.js";
import type { Micros } from "../../kernel/time.js";

export const baseAndCap: { base: Field<Micros>; cap: Field<Micros> } = {
  base: required(duration, "The wait before the first retry, without jitter."),
  cap: defaulted(orNever(duration), "none", "The longest wait."),
};

export function capBelowBase({ base, cap }: { base: Micros; cap: Micros }): Problem[] {
  return cap < base ? [{ path: ["cap"], message: "cap is below base, so base would never be used" }] : [];
}
