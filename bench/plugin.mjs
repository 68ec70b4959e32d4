/** A plug-in with one strategy of each hot kind, written as a user might. */
export default {
  backoffs: [{ kind: "squares", create: () => (retry) => 1000 * retry.number * retry.number }],
  budgets: [
    {
      kind: "every-other",
      create(_, { slots }) {
        const credit = new Int32Array(slots);
        return {
          callStarted: (slot) => void credit[slot]++,
          allowsRetry: (slot) => credit[slot] >= 2,
          retryGranted(slot) {
            credit[slot] -= 2;
          },
        };
      },
    },
  ],
  breakers: [
    {
      kind: "leaky",
      create(_, { slots }) {
        const level = new Float64Array(slots);
        return {
          trips(slot, { failed }) {
            level[slot] = level[slot] * 0.99 + (failed ? 1 : 0);
            return level[slot] > 60;
          },
          reset(slot) {
            level[slot] = 0;
          },
        };
      },
    },
  ],
};
