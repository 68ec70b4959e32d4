import { statusList, statusTable } from "../../fields/status.js";
import { wholeUs } from "../../kernel/sampler.js";
import { defineBackoff } from "../strategy.js";
import { baseAndCap, capBelowBase } from "./base-and-cap.js";
import { wholePower } from "./exponential.js";

/** Exponential, with a base that depends on the failure: the AWS SDKs after throttling, HAProxy after a failed connect. */
export const byStatusBackoff = defineBackoff({
  kind: "by-status",
  options: (f) => ({
    ...baseAndCap,
    factor: f.defaulted(f.number(1, 1000), 2, "What each wait is multiplied by."),
    after: f.defaulted(statusList, [429], "The failures that use baseAfter."),
    baseAfter: f.required(f.duration, "Replaces base after one of those failures."),
  }),
  problems: capBelowBase,
  create({ base, cap, factor, after, baseAfter }) {
    const special = statusTable(after);
    return ({ number, status }) =>
      wholeUs(Math.min(cap, (special[status] === 1 ? baseAfter : base) * wholePower(factor, number - 1)));
  },
});
