import { defaulted, type Field, optional, required } from "../../fields/structure.js";
import { duration, text } from "../../fields/values.js";
import { retryField } from "../../policy/retry.js";
import type { Strategies } from "../../policy/strategies.js";
import { choiceField, type Strategy } from "../../policy/strategy.js";
import type { PolicyChange } from "../call/layer.js";
import { gateKeys, timeoutField } from "../call/spec.js";
import type { FaultStrategy, TimedSpec } from "../faults/fault.js";
import { scale } from "./scale.js";
import { throttle } from "./throttle.js";

/** What an operator can do to a service. They work as faults do. */
export const SERVICE_ACTIONS: readonly FaultStrategy[] = [throttle, scale];

/** The one action on a call, which its layer applies; the target is the call's path. */
export function isPolicyChange(action: TimedSpec): action is TimedSpec & PolicyChange {
  return action.kind === "policy";
}

export function actionField(strategies: Strategies): Field<TimedSpec> {
  const settings = {
    timeout: optional(timeoutField, "The new timeout."),
    retry: optional(retryField(strategies), "The new retry policy, whole. Calls under way follow it too."),
    ...gateKeys(strategies),
  };
  const policy: Omit<Strategy<never, never>, "create"> = {
    kind: "policy",
    options: () => settings,
    problems: (change) =>
      Object.keys(settings).some((key) => change[key] !== undefined)
        ? []
        : [{ path: [], message: `give at least one of ${Object.keys(settings).join(", ")}` }],
  };
  return choiceField([...SERVICE_ACTIONS, policy], {
    target: required(text, "A service; for policy, a call's path, such as clients.app.calls.db."),
    at: defaulted(duration, "0s", "When it is done."),
  });
}
