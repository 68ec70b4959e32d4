import type { Values } from "./figure-data.js";

/** Which extreme of a series must survive: the peaks of load, the dips of goodput. */
export type Keep = "peaks" | "dips";

/** The extreme of the defined values; null if there is none. */
export function extremeOf(values: Values, keep: Keep): number | null {
  let kept: number | null = null;
  for (const value of values) {
    if (value !== null && (kept === null || (keep === "peaks" ? value > kept : value < kept))) kept = value;
  }
  return kept;
}

/** Puts a series on longer steps, `factor` times its own. Each takes the extreme of all the old steps that it touches. */
export function coarsen(values: Values, factor: number, keep: Keep): Values {
  const slack = 1e-9;
  return Array.from({ length: Math.ceil(values.length / factor - slack) }, (_, step) =>
    extremeOf(values.slice(Math.floor(step * factor + slack), Math.ceil((step + 1) * factor - slack)), keep),
  );
}

/** Merges every `factor` neighbouring rows into one that holds each column's peak. */
export function mergeRows(rows: readonly Values[], factor: number): Values[] {
  return Array.from({ length: Math.ceil(rows.length / factor) }, (_, index) => {
    const group = rows.slice(index * factor, (index + 1) * factor);
    return group[0].map((_, column) =>
      extremeOf(
        group.map((row) => row[column]),
        "peaks",
      ),
    );
  });
}
