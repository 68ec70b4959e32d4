import uPlot from "uplot";
import type { CurveChart, Line, TimeChart, Values } from "../figure-data.js";
import { baseOptions, spanningAxis, timeAxis, valueAxis, valueScale } from "./axes.js";
import { type Clock, drawMoment, fillSpans, timeAtCursor } from "./clock.js";
import { element, themeColour } from "./dom.js";
import { Legend } from "./legend.js";
import { colourOf, dashOf, drawLabel, drawPoint, fillOf } from "./pens.js";

/** With more points than this, their shapes would hide the line. Lower bounds are marked all the same. */
const MOST_MARKED_POINTS = 60;

interface Layout {
  readonly series: uPlot.Series[];
  readonly bands: uPlot.Band[];
  readonly columns: Values[];
  /** For each line, its series and those of its band. */
  readonly seriesOf: number[][];
}

function layOut(lines: readonly Line[], paths: uPlot.Series.PathBuilder | undefined): Layout {
  const layout: Layout = { series: [{}], bands: [], columns: [], seriesOf: [] };
  const add = (values: Values, options: uPlot.Series): number => {
    layout.columns.push(values);
    return layout.series.push({ ...(paths && { paths }), points: { show: false }, ...options }) - 1;
  };
  for (const line of lines) {
    const stroke = colourOf(line.pen);
    const edges = line.band?.map((edge) => add(edge, { stroke: "transparent", width: 1 })) ?? [];
    if (line.band) layout.bands.push({ series: [edges[1], edges[0]], fill: `${stroke}30` });
    const fill = fillOf(line);
    const dash = dashOf(line).map((length) => length * devicePixelRatio);
    layout.seriesOf.push([
      add(line.values, { stroke, dash, fill, auto: !line.offScale, width: fill ? 1 : 1.75 }),
      ...edges,
    ]);
  }
  return layout;
}

function legendFor(chart: TimeChart | CurveChart, { seriesOf }: Layout, plot: () => uPlot): Legend {
  return new Legend(chart, {
    toggle(line, show) {
      for (const series of seriesOf[line]) plot().setSeries(series, { show });
    },
    focus: (line) => plot().setSeries(line === null ? null : seriesOf[line][0], { focus: true }),
  });
}

export function drawTimeChart(host: HTMLElement, chart: TimeChart, clock: Clock): uPlot {
  const { stepSeconds, lines, unit } = chart;
  const steps = Math.max(...lines.map(({ values }) => values.length));
  const layout = layOut(lines, uPlot.paths.stepped?.({ align: 1, alignGaps: 1 }));
  const legend = legendFor(chart, layout, () => plot);
  const times = Array.from({ length: steps + 1 }, (_, step) => step * stepSeconds);
  // A step is drawn up to the next point, so the last one needs a point after it.
  const columns = layout.columns.map((values) => times.map((_, step) => values[Math.min(step, steps - 1)] ?? null));
  const showStep = (self: uPlot): void => {
    const seconds = timeAtCursor(self);
    legend.show(seconds === null ? null : Math.min(steps - 1, Math.floor(seconds / stepSeconds)));
  };
  const options: uPlot.Options = {
    ...baseOptions(host, 190),
    series: layout.series,
    bands: layout.bands,
    scales: { y: valueScale(unit, clock.logarithmic) },
    axes: [timeAxis(clock.backdrop.endSeconds), valueAxis(unit, clock.logarithmic)],
    plugins: [clock.plugin()],
    hooks: { setCursor: [showStep] },
  };
  const plot = new uPlot(options, [times, ...columns], host);
  host.append(legend.root);
  return plot;
}

export function drawCurveChart(host: HTMLElement, chart: CurveChart): uPlot {
  const { positions, unit, x } = chart;
  const layout = layOut(chart.lines, undefined);
  const legend = legendFor(chart, layout, () => plot);
  const { axis, scale } = spanningAxis(x, positions, host.clientWidth);
  const place = element("p", "readout");
  const base = baseOptions(host, 250);
  const showPoint = ({ cursor: { idx } }: uPlot): void => {
    legend.show(idx);
    place.textContent = typeof idx === "number" ? `At ${chart.places[idx]}` : "";
  };
  const options: uPlot.Options = {
    ...base,
    // The curves of one page are all over the same input.
    cursor: { ...base.cursor, sync: { key: "curves" } },
    series: layout.series,
    bands: layout.bands,
    scales: { x: scale, y: valueScale(unit, false) },
    axes: [axis, valueAxis(unit, false)],
    hooks: {
      draw: [(self) => drawZones(self, chart), (self) => drawPoints(self, chart, layout)],
      setCursor: [showPoint],
    },
  };
  const plot = new uPlot(options, [positions, ...layout.columns] as uPlot.AlignedData, host);
  host.append(element("div", "chart-key", legend.root, place));
  return plot;
}

function inView(plot: uPlot, position: number): boolean {
  return position >= (plot.scales.x.min as number) && position <= (plot.scales.x.max as number);
}

function drawZones(plot: uPlot, { zones = [] }: CurveChart): void {
  const { ctx: context, bbox } = plot;
  fillSpans(plot, zones, `${themeColour("bad")}40`);
  for (const [index, { from, until, label }] of zones.entries()) {
    if (!inView(plot, until)) continue;
    if (from === until) drawMoment(plot, from);
    drawLabel(context, label, plot.valToPos(until, "x", true), bbox.top + bbox.height * (0.4 + 0.15 * index));
  }
}

function drawPoints(plot: uPlot, { lines, positions }: CurveChart, { seriesOf }: Layout): void {
  for (const [line, { pen, values, atLeast }] of lines.entries()) {
    if (!plot.series[seriesOf[line][0]].show) continue;
    const bounds = new Set(atLeast);
    for (const [index, value] of values.entries()) {
      const marked = positions.length <= MOST_MARKED_POINTS || bounds.has(index);
      if (value === null || !marked || !inView(plot, positions[index])) continue;
      const [x, y] = [plot.valToPos(positions[index], "x", true), plot.valToPos(value, "y", true)];
      drawPoint(plot.ctx, pen, x, y, bounds.has(index));
    }
  }
}
