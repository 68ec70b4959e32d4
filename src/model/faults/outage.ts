import { errorStatus } from "../../fields/status.js";
import { RetryAfterHeaders, retryAfterKey } from "../call/retry-after.js";
import { Outages } from "../service/outages.js";
import { defineFault } from "./fault.js";

/** New arrivals are turned away at once. Work that was already let in is finished. */
export const outage = defineFault({
  kind: "outage",
  options: (f) => ({
    for: f.defaulted(f.orNever(f.duration), "0s", "How long it lasts before any recovery begins; none for ever."),
    status: f.defaulted(errorStatus, 503, "The answer while it lasts."),
    retryAfter: retryAfterKey,
  }),
  create({ status, retryAfter }, { service, instances }) {
    const outages = service.part(Outages);
    const answer = status | service.world.part(RetryAfterHeaders).marksFor(retryAfter);
    return {
      begin() {
        for (let instance = 0; instance < instances; instance++) outages.begin(instance, answer);
      },
      end() {
        for (let instance = 0; instance < instances; instance++) outages.end(instance, answer);
      },
    };
  },
});
