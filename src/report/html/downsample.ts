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

/** Neighbours together, in at most `most` groups that are all of one size but for the last. */
export function inGroups<Item>(items: readonly Item[], most: number): Item[][] {
  const size = Math.ceil(items.length / most);
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

/** At most `most` rows, each with every column's peak among the neighbours that it stands for. */
export function mergeRows(rows: readonly Values[], most: number): Values[] {
  return inGroups(rows, most).map((group) =>
    group[0].map((_, column) =>
      extremeOf(
        group.map((row) => row[column]),
        "peaks",
      ),
    ),
  );
}
