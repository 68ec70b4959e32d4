import { stringify } from "csv-stringify/sync";
import type { Timeline } from "../metrics/run.js";
import { safeText } from "./format.js";

export type Cell = string | number | null;

/** Text that a spreadsheet would take for a formula gets a leading apostrophe. Null is an empty cell. */
export function toCsv(rows: readonly (readonly Cell[])[]): string {
  return stringify(rows as Cell[][], { escape_formulas: true, cast: { string: (text) => safeText(text).trimStart() } });
}

/** A row for each step of each timeline, and a column for each series that any of them has. */
export function seriesCsv(runs: readonly { label: string; seed: number; timeline: Timeline }[]): string {
  const names = [...new Set(runs.flatMap(({ timeline }) => Object.keys(timeline.series)))];
  const rows = runs.flatMap(({ label, seed, timeline: { series, stepSeconds } }) =>
    Object.values(series)[0].map((_, step) => [
      label,
      seed,
      Number((step * stepSeconds).toFixed(3)),
      ...names.map((name) => series[name]?.[step] ?? null),
    ]),
  );
  return toCsv([["scenario", "seed", "seconds", ...names], ...rows]);
}
