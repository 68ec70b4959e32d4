import { CANCELLED } from "../../fields/status.js";
import { defineBudget } from "../strategy.js";

/** After RetryGuard: switches retries off while rejections stay high, and on again once they stay low. */
export const guardBudget = defineBudget({
  kind: "guard",
  options: (f) => ({
    threshold: f.defaulted(f.share, "20%", "The share of failed attempts that divides high from low."),
    every: f.defaulted(f.positiveDuration, "1s", "The length of one measurement. One with no attempts is skipped."),
    streak: f.defaulted(f.count(1), 30, "High, or low, measurements in a row that switch retries off, or on."),
    start: f.defaulted(f.oneOf(["on", "off"]), "on", "Whether retries start switched on."),
  }),
  create({ threshold, every, streak, start }, { slots, clock }) {
    const measuredUntilUs = new Float64Array(slots);
    const attempts = new Int32Array(slots);
    const failures = new Int32Array(slots);
    // Positive for high measurements in a row, negative for low ones.
    const run = new Int32Array(slots);
    const retriesOn = new Uint8Array(slots).fill(start === "on" ? 1 : 0);

    function closeMeasurement(slot: number): void {
      if (clock.nowUs < measuredUntilUs[slot]) return;
      measuredUntilUs[slot] = (Math.floor(clock.nowUs / every) + 1) * every;
      if (attempts[slot] === 0) return;
      const side = Math.sign(failures[slot] / attempts[slot] - threshold);
      run[slot] = side === Math.sign(run[slot]) ? run[slot] + side : side;
      if (Math.abs(run[slot]) >= streak) retriesOn[slot] = side < 0 ? 1 : 0;
      attempts[slot] = failures[slot] = 0;
    }

    return {
      attemptEnded(slot, { failed, status }) {
        closeMeasurement(slot);
        if (status !== CANCELLED) attempts[slot]++;
        if (failed) failures[slot]++;
      },
      allowsRetry(slot) {
        closeMeasurement(slot);
        return retriesOn[slot] === 1;
      },
    };
  },
});
