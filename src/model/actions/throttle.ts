import { errorStatus } from "../../fields/status.js";
import { TokenBuckets } from "../../policy/token-buckets.js";
import { RetryAfterHeaders, retryAfterKey } from "../call/retry-after.js";
import { IN_FRONT, PROCEED } from "../engine/outcome.js";
import { defineFault, first, hooking, lasting } from "../faults/fault.js";

const BUCKET_SECONDS = 0.1;

/** Turns requests away in front of the service, so that they do not even set back its recovery. */
export const throttle = defineFault({
  kind: "throttle",
  options: (f) => ({
    ...lasting,
    admit: f.optional(f.share, "The share of attempts that is let through; 0% pauses all."),
    rate: f.optional(f.positiveRate, "The rate that is let through."),
    status: f.defaulted(errorStatus, 503, "The answer to the rest."),
    retryAfter: retryAfterKey,
  }),
  problems: ({ admit, rate }) =>
    (admit === undefined) === (rate === undefined) ? [{ path: [], message: "give admit (a share) or rate" }] : [],
  create({ admit = 1, rate, status, retryAfter }, { service, path }) {
    const { world } = service;
    const random = world.random(path);
    const bucket = rate && new TokenBuckets(1, Math.max(1, rate * BUCKET_SECONDS), rate, world.queue);
    const answer = status | IN_FRONT | world.part(RetryAfterHeaders).marksFor(retryAfter);
    return hooking(
      first(service.arrivalScreens, {
        tally: service.rejections.named("throttle"),
        check: () => ((bucket ? bucket.take(0) : random() < admit) ? PROCEED : answer),
      }),
    );
  },
});
