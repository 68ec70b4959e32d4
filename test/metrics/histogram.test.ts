import fc from "fast-check";
import { expect, test } from "vitest";
import { Histogram } from "../../src/metrics/histogram.js";

test("quantiles are within 1% of those of the sorted values, also after merging", () => {
  const time = fc.oneof(...[3, 12, 24, 41].map((bits) => fc.integer({ min: 0, max: 2 ** bits })));
  fc.assert(
    fc.property(fc.array(time, { minLength: 1, maxLength: 300 }), fc.constantFrom(0.5, 0.95, 0.99), (times, share) => {
      const [part, total] = [new Histogram(), new Histogram()];
      for (const [index, us] of times.entries()) {
        part.record(us);
        if (index % 7 === 0) part.moveInto(total);
      }
      part.moveInto(total);
      const exact = times.toSorted((a, b) => a - b)[Math.ceil(share * times.length - 1e-9) - 1];
      expect(Math.abs(total.quantileUs(share) - exact)).toBeLessThanOrEqual(exact / 100);
    }),
    { seed: 1 },
  );
});
