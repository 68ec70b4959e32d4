import { positionsOf } from "../../study/sweep/grid.js";
import type { SweepResult, Tally } from "../../study/sweep/result.js";
import { type Cell, toCsv } from "../csv.js";

function settingsOf(result: SweepResult): { head: string[]; points: { cells: Cell[]; tally: Tally }[] } {
  if (result.mode === "grid") {
    const { axes } = result;
    const points = result.points.map((tally, point) => ({
      cells: positionsOf(axes, point).map((position, index) => (axes[index].amounts ?? axes[index].values)[position]),
      tally,
    }));
    // A path such as services.db.cost could also be the name of a metric.
    return { head: axes.map(({ path }) => (result.metricNames.includes(path) ? `set.${path}` : path)), points };
  }
  const moves = result.inputs.flatMap((input) =>
    (["down", "up"] as const).flatMap((way) => {
      const tally = input[way];
      return tally ? { cells: [input.path, way, tally.value], tally } : [];
    }),
  );
  return {
    head: ["input", "move", "value"],
    points: [{ cells: [null, "today", null], tally: result.today }, ...moves],
  };
}

/** A row for each run, in base units, so that nothing is averaged away. A point that reached a limit has one row. */
export function sweepCsv(result: SweepResult): string {
  const { metricNames } = result;
  const { head, points } = settingsOf(result);
  const rows = points.flatMap(({ cells, tally: { runs, refusal } }) =>
    refusal === null
      ? runs.map(({ seed, ending, metrics, lowerBounds }) => [
          ...cells,
          seed,
          ending,
          ...metricNames.map((name) => metrics[name]),
          lowerBounds.join(" "),
        ])
      : [[...cells, null, "limit", ...metricNames.map(() => null), null]],
  );
  return toCsv([[...head, "seed", "ending", ...metricNames, "lowerBounds"], ...rows]);
}
