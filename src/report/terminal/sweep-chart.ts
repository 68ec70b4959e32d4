import { highest } from "../../metrics/arithmetic.js";
import { costSign } from "../../metrics/catalogue.js";
import { positionsOf } from "../../study/sweep/grid.js";
import type { Axis, GridResult, SweepPoint } from "../../study/sweep/result.js";
import { formatMetric } from "../format.js";
import { formatTally, isSplit, metricLabel } from "../study/tally.js";
import { padEnd, safeText, shorten, type Terminal, widthOf, wrap } from "./text.js";
import { footnote } from "./verdict.js";

const MOST_ROWS = 24;
const WIDEST_LABEL = 24;
const WIDEST_CELL = 8;
const SHADES = ["·", "░", "▒", "▓", "█"];

/** What the marks that replace a shade stand for, the gravest first. */
const MARKS: readonly { mark: string; meaning: string; test: (point: SweepPoint, metric: string) => boolean }[] = [
  { mark: "!", meaning: "reached a limit", test: ({ refusal }) => refusal !== null },
  {
    mark: "x",
    meaning: "no seed recovered",
    test: ({ endings, runs }) => endings.recovered === 0 && endings.unjudged < runs.length,
  },
  { mark: "/", meaning: "only some seeds recovered", test: isSplit },
  { mark: "≥", meaning: "cut short", test: ({ lowerBounds }, metric) => lowerBounds.includes(metric) },
  { mark: "?", meaning: "undefined", test: ({ metrics }, metric) => metrics[metric] === null },
];

function markOf(point: SweepPoint, metric: string): (typeof MARKS)[number] | undefined {
  return MARKS.find(({ test }) => test(point, metric));
}

/** Sorts the points into at most `rows` by `columns` cells along the first two axes, and keeps the worst in each. */
function worstInCells({ axes, points }: GridResult, metric: string, rows: number, columns: number): SweepPoint[][] {
  const sign = costSign(metric);
  const gravity = (point: SweepPoint): number => {
    const mark = markOf(point, metric);
    return mark ? MARKS.length - MARKS.indexOf(mark) : 0;
  };
  const cells: SweepPoint[][] = Array.from({ length: rows }, () => []);
  for (const [index, point] of points.entries()) {
    const [down, across = 0] = positionsOf(axes, index);
    const row = cells[Math.floor((down * rows) / axes[0].values.length)];
    const column = Math.floor((across * columns) / (axes[1]?.values.length ?? 1));
    const held = row[column];
    const lead =
      held && (gravity(point) - gravity(held) || sign * ((point.metrics[metric] ?? 0) - (held.metrics[metric] ?? 0)));
    if (!held || lead > 0) row[column] = point;
  }
  return cells;
}

/** The first value in each of `count` bins. */
function labelsOf({ values }: Axis, count: number): string[] {
  return Array.from({ length: count }, (_, bin) =>
    shorten(safeText(values[Math.ceil((bin * values.length) / count)]), WIDEST_LABEL),
  );
}

function paintFor(point: SweepPoint, metric: string, { colors }: Terminal): (text: string) => string {
  const mark = markOf(point, metric)?.mark;
  return mark === "x" || mark === "!" ? colors.red : mark === "/" ? colors.yellow : colors.cyan;
}

function bars(cells: readonly SweepPoint[], metric: string, room: number, terminal: Terminal): string[] {
  const figures = cells.map((point) => (point.refusal === null ? formatTally(point, metric) : "limit reached"));
  const width = Math.max(1, room - Math.max(...figures.map(widthOf)) - 1);
  const values = cells.map(({ runs, metrics }, row) => {
    const each = runs.map((run) => run.metrics[metric] ?? 0);
    const mean = metrics[metric] ?? 0;
    return isSplit(cells[row]) ? [each.reduce((a, b) => Math.min(a, b)), highest(each) as number] : [mean, mean];
  });
  const top = highest(values.flat()) || 1;
  return cells.map((point, row) => {
    const [low, high] = values[row].map((value) => Math.max(0, Math.round((value / top) * width)));
    return `${paintFor(point, metric, terminal)("█".repeat(low).padEnd(high, "░"))} ${figures[row]}`;
  });
}

function heatMap(
  cells: readonly SweepPoint[][],
  metric: string,
  axis: Axis,
  room: number,
  terminal: Terminal,
): { lines: string[]; under: string; legend: string } {
  const plain = cells.flat().flatMap((point) => (markOf(point, metric) ? [] : (point.metrics[metric] as number)));
  const [low, high] = [Math.min(...plain), Math.max(...plain)];
  const cellWidth = Math.min(WIDEST_CELL, Math.floor(room / cells[0].length));
  const shadeOf = (value: number): string =>
    SHADES[high > low ? Math.round(((value - low) / (high - low)) * (SHADES.length - 1)) : 0];
  const lines = cells.map((row) =>
    row
      .map((point) =>
        paintFor(
          point,
          metric,
          terminal,
        )((markOf(point, metric)?.mark ?? shadeOf(point.metrics[metric] as number)).repeat(cellWidth)),
      )
      .join(""),
  );
  let under = "";
  for (const [column, label] of labelsOf(axis, cells[0].length).entries()) {
    const at = column * cellWidth;
    if ((at === 0 || widthOf(under) < at) && at + widthOf(label) <= room) under = padEnd(under, at) + label;
  }
  const used = MARKS.filter((mark) => cells.flat().some((point) => markOf(point, metric) === mark));
  const scale =
    high > low
      ? `${SHADES.join("")} ${formatMetric(metric, low)} to ${formatMetric(metric, high)}`
      : `${SHADES[0]} ${formatMetric(metric, low)}`;
  const legend = [...(plain.length > 0 ? [scale] : []), ...used.map(({ mark, meaning }) => `${mark} ${meaning}`)].join(
    "; ",
  );
  return { lines, under, legend: `${legend}.` };
}

/** The first metric: as bars along one axis, or as a heat map over the first two. */
export function sweepChart(result: GridResult, terminal: Terminal): string {
  const { axes, metricNames, points } = result;
  const [metric] = metricNames;
  const labels = labelsOf(axes[0], Math.min(MOST_ROWS, axes[0].values.length));
  const labelWidth = Math.max(...labels.map(widthOf));
  const room = terminal.columns - labelWidth - 3;
  const cells = worstInCells(result, metric, labels.length, Math.min(room, axes[1]?.values.length ?? 1));
  const map = axes.length > 1 ? heatMap(cells, metric, axes[1], room, terminal) : undefined;
  const lines = map?.lines ?? bars(cells.flat(), metric, room, terminal);
  const by = map ? `${axes[0].path} (down) and ${axes[1].path} (across)` : axes[0].path;
  const binned =
    cells.flat().length < points.length && `Each ${map ? "cell" : "bar"} is the worst of the points that it covers.`;
  return [
    terminal.colors.bold(wrap(`${metricLabel(metric)} by ${by}`, terminal.columns)),
    ...lines.map(
      (line, row) =>
        `${" ".repeat(labelWidth - widthOf(labels[row]))}${labels[row]} ${terminal.colors.dim("┤")}${line}`,
    ),
    map && `${" ".repeat(labelWidth + 2)}${map.under}`,
    footnote([map?.legend ?? false, binned], terminal),
  ]
    .filter(Boolean)
    .join("\n");
}
