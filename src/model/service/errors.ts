import * as v from "valibot";
import { errorStatus, isPermanent, parseErrorStatus, type Status } from "../../fields/status.js";
import { converted, either, type Field, isMapping, readField, ruled } from "../../fields/structure.js";
import { share } from "../../fields/values.js";
import type { Path, Problem } from "../../kernel/problem.js";
import { sum } from "../../metrics/arithmetic.js";
import { PROCEED } from "../engine/outcome.js";
import type { Check } from "../engine/service.js";
import type { World } from "../engine/world.js";
import { Identity, TICKETS } from "../lineage/identity.js";

/** Shares that add up to 1. */
export type StatusMix = readonly { readonly status: Status; readonly share: number }[];

function* mixProblems(shares: Record<string, number>): Iterable<Problem> {
  for (const status of Object.keys(shares)) {
    for (const { message } of readField(errorStatus, status).problems) yield { path: [status], message };
  }
  const total = sum(Object.values(shares));
  if (Math.abs(total - 1) > 1e-6) {
    yield {
      path: [],
      message: `these divide the failures, so they must add up to 100%, not ${+(total * 100).toFixed(4)}%`,
    };
  }
}

const oneStatus = converted(errorStatus, (status): StatusMix => [{ status, share: 1 }]);
const manyStatuses = converted(
  ruled(v.record(v.string(), share), mixProblems),
  (shares): StatusMix => Object.entries(shares).map(([status, share]) => ({ status: parseErrorStatus(status), share })),
) as Field<StatusMix>;

export const statusMixField: Field<StatusMix> = either([oneStatus, manyStatuses], (input) =>
  isMapping(input) ? manyStatuses : oneStatus,
);

/**
 * Fails `rate` of requests. A permanent 4xx is drawn from the request's identity, so every retry meets it again;
 * other failures are drawn afresh for each attempt.
 */
export function errorCheck(world: World, path: Path, rate: number, mix: StatusMix | undefined, marks: number): Check {
  const entries = mix ?? [{ status: 500, share: 1 }];
  const permanent = entries.filter(({ status }) => isPermanent(status));
  const transient = entries.filter(({ status }) => !isPermanent(status));
  const ticket = permanent.length > 0 ? world.part(Identity).lottery(path) : undefined;
  const random = world.random(path);
  const notPermanent = 1 - rate * sum(permanent.map(({ share }) => share));

  return (request) => {
    if (ticket) {
      let draw = ticket(request) / TICKETS;
      for (let i = 0; i < permanent.length; i++) {
        draw -= rate * permanent[i].share;
        if (draw < 0) return permanent[i].status;
      }
    }
    let draw = random() * notPermanent;
    for (let i = 0; i < transient.length; i++) {
      draw -= rate * transient[i].share;
      if (draw < 0) return transient[i].status | marks;
    }
    return PROCEED;
  };
}
