import { errorStatus } from "../../fields/status.js";
import { defaulted, mapping, optional, required, ruled } from "../../fields/structure.js";
import { count } from "../../fields/values.js";
import { RetryAfterHeaders, retryAfterKey } from "../call/retry-after.js";
import { PROCEED } from "../engine/outcome.js";
import type { Service } from "../engine/service.js";
import { REPEAT } from "../engine/tables.js";

export const shedField = ruled(
  mapping({
    above: required(count(1), "An instance that holds this many requests, in service or waiting, turns more away."),
    retriesAbove: optional(count(), "A lower limit for retries, so that they are shed first."),
    status: defaulted(errorStatus, 503, "The answer beyond the limit."),
    retryAfter: retryAfterKey,
  }),
  ({ above, retriesAbove = 0 }) =>
    retriesAbove > above ? [{ path: ["retriesAbove"], message: "retriesAbove cannot be higher than above" }] : [],
);

export function installShed(service: Service): void {
  const { world, spec } = service;
  if (!spec.shed) return;
  const { above, retriesAbove = above, status, retryAfter } = spec.shed;
  const answer = status | world.part(RetryAfterHeaders).marksFor(retryAfter);
  service.arrivalScreens.push({
    tally: service.rejections.named("shed"),
    check: (request, instance) =>
      service.load(instance) < (world.requests.flags[request] & REPEAT ? retriesAbove : above) ? PROCEED : answer,
  });
}
