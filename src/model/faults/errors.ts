import { RetryAfterHeaders, retryAfterKey } from "../call/retry-after.js";
import { PROCEED } from "../engine/outcome.js";
import { errorCheck, statusMixField } from "../service/errors.js";
import { defineFault, first, hooking, lasting } from "./fault.js";

/** Work that ends meanwhile may fail, independently of the service's own error rate. */
export const errors = defineFault({
  kind: "errors",
  options: (f) => ({
    ...lasting,
    rate: f.defaulted(f.share, "100%", "The share of requests that fail after their latency."),
    errors: f.optional(statusMixField, "Their statuses, such as 503 or {503: 80%, 400: 20%}; 500 if left out."),
    retryAfter: retryAfterKey,
  }),
  create({ rate, errors, retryAfter }, { service, path, instances }) {
    const { world } = service;
    const check = errorCheck(world, path, rate, errors, world.part(RetryAfterHeaders).marksFor(retryAfter));
    return hooking(first(service.workChecks, (request, i) => (i < instances ? check(request, i) : PROCEED)));
  },
});
