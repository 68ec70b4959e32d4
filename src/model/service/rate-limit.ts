import { errorStatus } from "../../fields/status.js";
import { defaulted, mapping, optional, required, ruled } from "../../fields/structure.js";
import { count, oneOf, positiveDuration, positiveRate } from "../../fields/values.js";
import { type Clock, type Micros, SECOND } from "../../kernel/time.js";
import { ROUNDING_SLACK, TokenBuckets } from "../../policy/token-buckets.js";
import { RetryAfterHeaders, retryAfterKey } from "../call/retry-after.js";
import { PROCEED } from "../engine/outcome.js";
import type { Service } from "../engine/service.js";

export const rateLimitField = ruled(
  mapping({
    rate: required(positiveRate, "Requests that are let in."),
    burst: optional(count(1), "The size of the token bucket; one second's worth if left out."),
    window: optional(positiveDuration, "In place of a bucket: a quota of rate × window that resets with each window."),
    per: defaulted(oneOf(["service", "instance"]), "service", "Whether the instances share the limit."),
    status: defaulted(errorStatus, 429, "The answer beyond the limit."),
    retryAfter: retryAfterKey,
  }),
  function* ({ rate, burst, window }) {
    if (window === undefined) return;
    if (burst !== undefined) yield { path: ["burst"], message: "give burst (a bucket) or window (a quota), not both" };
    if (quotaOf(rate, window) < 1) yield { path: ["window"], message: "rate × window is less than one request" };
  },
);

function quotaOf(perSecond: number, windowUs: Micros): number {
  return Math.floor((perSecond * windowUs) / SECOND + ROUNDING_SLACK);
}

function fixedWindows(slots: number, quota: number, windowUs: Micros, clock: Clock): { take(slot: number): boolean } {
  const resetsAtUs = new Float64Array(slots);
  const used = new Float64Array(slots);
  return {
    take(slot) {
      if (clock.nowUs >= resetsAtUs[slot]) {
        resetsAtUs[slot] = clock.nowUs - (clock.nowUs % windowUs) + windowUs;
        used[slot] = 0;
      }
      return ++used[slot] <= quota;
    },
  };
}

export function installRateLimit(service: Service): void {
  const { world, spec } = service;
  if (!spec.rateLimit) return;
  const { rate, burst = Math.max(1, rate), window, per, status, retryAfter } = spec.rateLimit;
  const slots = per === "instance" ? service.instanceSlots : 1;
  const limiter =
    window === undefined
      ? new TokenBuckets(slots, burst, rate, world.queue)
      : fixedWindows(slots, quotaOf(rate, window), window, world.queue);
  const answer = status | world.part(RetryAfterHeaders).marksFor(retryAfter);
  service.arrivalScreens.push({
    tally: service.rejections.named("rateLimit"),
    check: (_, instance) => (limiter.take(instance % slots) ? PROCEED : answer),
  });
}
