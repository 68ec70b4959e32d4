import { defineBreaker } from "../strategy.js";

export const consecutiveBreaker = defineBreaker({
  kind: "consecutive",
  options: (f) => ({ failures: f.defaulted(f.count(1), 5, "Failures in a row that open the breaker.") }),
  create({ failures }, { slots }) {
    const inARow = new Int32Array(slots);
    return {
      trips(slot, { failed }) {
        inARow[slot] = failed ? inARow[slot] + 1 : 0;
        return inARow[slot] >= failures;
      },
      reset(slot) {
        inARow[slot] = 0;
      },
    };
  },
});
