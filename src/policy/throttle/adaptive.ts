import { CANCELLED } from "../../fields/status.js";
import { SlidingCounts } from "../sliding-counts.js";
import { defineThrottle } from "../strategy.js";

const REQUESTS = 0;
const ACCEPTS = 1;

/** The Google SRE book's client throttling: refuses with chance (requests − k × accepts) / (requests + 1). */
export const adaptiveThrottle = defineThrottle({
  kind: "adaptive",
  options: (f) => ({
    k: f.defaulted(f.number(1), 2, "How many requests may be sent for each one that is accepted."),
    window: f.defaulted(f.positiveDuration, "2m", "How long a request counts for."),
  }),
  create({ k, window }, { slots, clock, random }) {
    const counts = new SlidingCounts(slots, 2, window, clock);
    return {
      // A request counts once its fate is known; counted sooner, a healthy burst would throttle itself.
      allowsAttempt(slot) {
        const requests = counts.total(slot, REQUESTS);
        const excess = requests - k * counts.total(slot, ACCEPTS);
        if (excess <= 0 || random() >= excess / (requests + 1)) return true;
        counts.add(slot, REQUESTS);
        return false;
      },
      attemptEnded(slot, { failed, status }) {
        if (status === CANCELLED) return;
        counts.add(slot, REQUESTS);
        if (!failed) counts.add(slot, ACCEPTS);
      },
    };
  },
});
