import { defaulted, type Field, mapping, optional, required, ruled, type ValuesOf } from "../../fields/structure.js";
import { time } from "../../fields/time.js";
import { count, orNone, orUnlimited } from "../../fields/values.js";
import { attemptsField } from "../../policy/retry.js";
import type { CallerKeys, CallerSpec } from "../call/spec.js";
import { clientTrafficKey } from "../traffic/index.js";

const resubmit = mapping({
  after: required(time, "How long a user waits after a failure."),
  limit: defaulted(orUnlimited(count()), "unlimited", "The most times that one user tries again."),
});

const clientKeys = {
  instances: defaulted(count(1, 2_000_000), 1, "Caller processes, each with its own budgets and breakers."),
  traffic: clientTrafficKey,
  resubmit: optional(orNone(resubmit), "A failed operation comes back as a new one."),
  attemptBudget: defaulted(
    attemptsField,
    "unlimited",
    "Attempts for a whole operation, including the first: all of its layers together may retry one time fewer.",
  ),
};

export type ClientSpec = ValuesOf<typeof clientKeys> & CallerSpec;

export function clientField(callerKeys: CallerKeys): Field<ClientSpec> {
  return ruled(mapping({ ...clientKeys, ...callerKeys }), ({ calls }) =>
    Object.keys(calls).length === 0 ? [{ path: [], message: "a client needs at least one entry under calls" }] : [],
  );
}
