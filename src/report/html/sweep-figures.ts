import type { MetricUnit } from "../../metrics/catalogue.js";
import { costSign } from "../../metrics/catalogue.js";
import type { QuantityUnit } from "../../study/quantity.js";
import type { GridResult, SensitivityResult, SweepPoint, Tally } from "../../study/sweep/result.js";
import type { Content } from "../markup.js";
import { formatTally, metricLabel } from "../study/tally.js";
import { extremeOf, inGroups } from "./downsample.js";
import type { Axis, ScatterPoint } from "./figure-data.js";
import { figure, unitOf } from "./figures.js";

const MOST_CURVE_POINTS = 600;
/** Along each side of a heat map. */
const MOST_CELLS = 80;
export const MOST_INPUTS = 30;

export function axisFor(label: string, unit: QuantityUnit): Axis {
  return { label, unit: unit === "number" ? "count" : unit };
}

export function titleFor(metric: string): { title: string; unit: MetricUnit } {
  return metric === "recovered"
    ? { title: "seeds that recover", unit: "share" }
    : { title: metricLabel(metric), unit: unitOf(metric) };
}

const noteFor = (metric: string): string => (metric.startsWith("latency.") ? "of operations that succeeded" : "");

/** Where neighbouring points must share a place on a chart, the worst stands for them. */
function worstOf(points: readonly SweepPoint[], metric: string): SweepPoint {
  const values = points.map(({ metrics }) => metrics[metric] ?? null);
  const refused = points.find(({ refusal }) => refusal !== null);
  return refused ?? points[values.indexOf(extremeOf(values, costSign(metric) < 0 ? "dips" : "peaks"))];
}

function lowerBoundsIn(points: readonly Tally[], metric: string): number[] {
  return points.flatMap(({ lowerBounds }, index) => (lowerBounds.includes(metric) ? index : []));
}

function spanName(names: readonly string[]): string {
  return names.length > 1 ? `${names[0]} to ${names.at(-1)}` : names[0];
}

/** Whether a chart of this grid has to merge points. */
export function isMerged({ axes, points }: GridResult): boolean {
  const columns = axes[axes.length - 1].values.length;
  return axes.length === 1 ? columns > MOST_CURVE_POINTS : Math.max(columns, points.length / columns) > MOST_CELLS;
}

/** For a sweep along one path. */
export function sweepCurve({ axes: [axis], points }: GridResult, metric: string): Content {
  const { path, values: names, amounts, logarithmic } = axis;
  const shown = inGroups(points, MOST_CURVE_POINTS).map((group) => worstOf(group, metric));
  const places = shown.map(({ values }) => values[0]);
  // Words, logarithmic steps and lists out of order are spaced evenly.
  const toScale =
    axis.unit !== null && !logarithmic && amounts?.every((amount, index) => index === 0 || amount > amounts[index - 1]);
  const x: Axis = toScale ? axisFor(path, axis.unit) : { label: path, unit: "index", names: places };
  const positions = places.map((place, index) => (toScale && amounts ? amounts[names.indexOf(place)] : index));
  const values = shown.map(({ metrics }) => metrics[metric] ?? null);
  const seeds = shown.map(({ runs }) => runs.map(({ metrics }) => metrics[metric] ?? null));
  const band = [seeds.map((each) => extremeOf(each, "dips")), seeds.map((each) => extremeOf(each, "peaks"))] as const;
  const line = { label: "Mean", pen: 0, values, atLeast: lowerBoundsIn(shown, metric), band };
  const lines = [metric === "recovered" ? { label: "Share", pen: 2, look: "plain" as const, values } : line];
  const { title, unit } = titleFor(metric);
  return (
    values.some((value) => value !== null) &&
    figure(title, noteFor(metric), { kind: "curve", x, positions, places, unit, lines })
  );
}

/**
 * For a sweep along several paths: the last runs across, and every combination of the others down.
 * A map of one colour says nothing, so it is left out unless it is of the first metric.
 */
export function sweepHeatMap({ axes, points, metricNames }: GridResult, metric: string): Content {
  const across = axes[axes.length - 1];
  const rowGroups = inGroups(inGroups(points, points.length / across.values.length), MOST_CELLS);
  const columnGroups = inGroups([...across.values.keys()], MOST_CELLS);
  const shown = rowGroups.map((rows) =>
    columnGroups.map((columns) =>
      worstOf(
        rows.flatMap((row) => columns.map((column) => row[column])),
        metric,
      ),
    ),
  );
  const cells = shown.map((row) => row.map(({ metrics }) => metrics[metric] ?? null));
  const { title, unit } = titleFor(metric);
  return (
    (metric === metricNames[0] || new Set(cells.flat()).size > 1) &&
    figure(title, noteFor(metric), {
      kind: "heat",
      columns: {
        label: across.path,
        names: columnGroups.map((columns) => spanName(columns.map((column) => across.values[column]))),
      },
      rows: {
        label: axes
          .slice(0, -1)
          .map(({ path }) => path)
          .join(" × "),
        names: rowGroups.map((rows) => spanName(rows.map(([{ values }]) => values.slice(0, -1).join(" × ")))),
      },
      unit,
      cells,
      atLeast: shown.map((row) => lowerBoundsIn(row, metric)),
      lowIsStrong: costSign(metric) < 0,
    })
  );
}

/** A row for each input, with where the metric goes when that input is moved down and up. */
export function sensitivityPlot({ inputs, today }: SensitivityResult, metric: string): Content {
  const shown = inputs.slice(0, MOST_INPUTS);
  const { title, unit } = titleFor(metric);
  const pointFor = (tally: Tally | null, y: number, setting: string): ScatterPoint[] => {
    const x = tally?.metrics[metric];
    if (!tally || typeof x !== "number") return [];
    return [
      {
        x,
        y,
        barFrom: today.metrics[metric] ?? undefined,
        atLeast: tally.lowerBounds.includes(metric),
        detail: `${setting}: ${formatTally(tally, metric)}`,
      },
    ];
  };
  const moved = (way: "down" | "up", offset: number): ScatterPoint[] =>
    shown.flatMap((input, row) => pointFor(input[way], row + offset, `${input.path}=${input[way]?.value}`));
  const groups = [
    { label: "Today", pen: "faint" as const, points: shown.flatMap((_, row) => pointFor(today, row, "Today")) },
    { label: "Moved down", pen: 0, points: moved("down", -0.18) },
    { label: "Moved up", pen: 1, points: moved("up", 0.18) },
  ];
  const y: Axis = { label: "", unit: "index", names: shown.map(({ path }) => path) };
  const varies = new Set(groups.flatMap(({ points }) => points.map(({ x }) => x))).size > 1;
  return varies && figure(title, noteFor(metric), { kind: "scatter", x: { label: title, unit }, y, groups });
}
