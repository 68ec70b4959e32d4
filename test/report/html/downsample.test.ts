import fc from "fast-check";
import { expect, test } from "vitest";
import { coarsen, mergeRows } from "../../../src/report/html/downsample.js";

const series = fc.array(fc.option(fc.nat(1000)), { minLength: 1, maxLength: 200 });

test("every value is covered by each longer step that it touches", () => {
  fc.assert(
    fc.property(series, fc.constantFrom(1, 2, 2.5, 7, 60), (values, factor) => {
      const [peaks, dips] = [coarsen(values, factor, "peaks"), coarsen(values, factor, "dips")];
      expect(peaks).toHaveLength(Math.ceil(values.length / factor));
      for (const [index, value] of values.entries()) {
        if (value === null) continue;
        for (const step of [index + 0.01, index + 0.99].map((moment) => Math.floor(moment / factor))) {
          expect(peaks[step]).toBeGreaterThanOrEqual(value);
          expect(dips[step]).toBeLessThanOrEqual(value);
        }
      }
    }),
    { seed: 1 },
  );
});

test("a step takes nothing from its neighbours, and a gap stays a gap", () => {
  expect(coarsen([1, 9, 2, 3, null, null, 4], 2, "peaks")).toEqual([9, 3, null, 4]);
  expect(
    mergeRows(
      [
        [1, null],
        [5, null],
        [2, 3],
      ],
      2,
    ),
  ).toEqual([
    [5, null],
    [2, 3],
  ]);
});
