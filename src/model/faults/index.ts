import { defaulted, type Field, optional, required } from "../../fields/structure.js";
import { count, duration, orAll, text } from "../../fields/values.js";
import { choiceField } from "../../policy/strategy.js";
import { blackhole } from "./blackhole.js";
import { capacityLoss } from "./capacity-loss.js";
import { errors } from "./errors.js";
import type { FaultSpec, FaultStrategy } from "./fault.js";
import { flush } from "./flush.js";
import { lostReplies } from "./lost-replies.js";
import { outage } from "./outage.js";
import { pause } from "./pause.js";
import { slowdown } from "./slowdown.js";

export const FAULTS: readonly FaultStrategy[] = [
  outage,
  blackhole,
  slowdown,
  errors,
  lostReplies,
  capacityLoss,
  pause,
  flush,
];

export const faultField: Field<FaultSpec> = choiceField(FAULTS, {
  target: required(text, "The service that it strikes."),
  instances: optional(orAll(count()), "Strikes only the first this many instances; all if left out."),
  at: defaulted(duration, "0s", "When it starts."),
});
