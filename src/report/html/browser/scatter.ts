import uPlot from "uplot";
import type { ScatterChart, ScatterPoint } from "../figure-data.js";
import { baseOptions, namedAxis, spanningAxis, VALUE_AXIS_PIXELS } from "./axes.js";
import { element } from "./dom.js";
import { colourOf, drawLabel, drawPoint, swatch } from "./pens.js";

const REACH_PIXELS = 30;

export function drawScatter(host: HTMLElement, chart: ScatterChart): uPlot {
  const points = chart.groups.flatMap((group) => group.points).sort((a, b) => a.x - b.x);
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [across, up] = [spanningAxis(chart.x, xs, host.clientWidth), spanningAxis(chart.y, ys, 330)];
  const rows = chart.y.names;
  const yAxis = rows ? namedAxis(rows, "y", host.clientWidth) : { ...up.axis, size: VALUE_AXIS_PIXELS, space: 40 };
  const readout = element("p", rows ? "readout" : "readout tall");
  const describeNearest = (plot: uPlot): void => {
    const point = nearest(plot, points);
    readout.textContent = point?.detail ?? "";
  };
  const base = baseOptions(host, rows ? 64 + rows.length * 36 : 290);
  const options: uPlot.Options = {
    ...base,
    cursor: { ...base.cursor, y: !rows, drag: { x: true, y: !rows, dist: 6 } },
    series: [{}, { paths: () => null, points: { show: false } }],
    scales: { x: across.scale, y: rows ? { dir: -1, range: [-0.5, rows.length - 0.5] } : up.scale },
    axes: [across.axis, yAxis],
    hooks: { draw: [(plot) => drawGroups(plot, chart)], setCursor: [describeNearest] },
  };
  const plot = new uPlot(options, [xs, ys], host);
  const entries = chart.groups.map((group) =>
    element("span", "", swatch(group, { stroke: false, point: true }), group.label),
  );
  host.append(element("div", "legend", ...entries), readout);
  return plot;
}

function nearest(plot: uPlot, points: readonly ScatterPoint[]): ScatterPoint | undefined {
  const { left = -1, top = -1 } = plot.cursor;
  let [found, least]: [ScatterPoint | undefined, number] = [undefined, REACH_PIXELS];
  for (const point of left < 0 ? [] : points) {
    // A tagged point wins over the plain ones that it covers.
    const distance =
      Math.hypot(plot.valToPos(point.x, "x") - left, plot.valToPos(point.y, "y") - top) - (point.tag ? 3 : 0);
    if (distance < least) [found, least] = [point, distance];
  }
  return found;
}

function drawGroups(plot: uPlot, { groups }: ScatterChart): void {
  const { ctx: context, bbox } = plot;
  const labels: { x: number; y: number; text: string }[] = [];
  for (const { pen, points } of groups) {
    for (const point of points) {
      const [x, y] = [plot.valToPos(point.x, "x", true), plot.valToPos(point.y, "y", true)];
      const outside = Math.max(bbox.left - x, x - bbox.left - bbox.width, bbox.top - y, y - bbox.top - bbox.height);
      if (outside > 1) continue;
      if (point.barFrom !== undefined) {
        const start = Math.max(bbox.left, Math.min(bbox.left + bbox.width, plot.valToPos(point.barFrom, "x", true)));
        context.save();
        context.fillStyle = `${colourOf(pen)}70`;
        context.fillRect(start, y - 3 * devicePixelRatio, x - start, 6 * devicePixelRatio);
        context.restore();
      }
      drawPoint(context, pen, x, y, point.atLeast);
      if (!point.tag) continue;
      // Tags that would overlap are written as one.
      const near = labels.find((label) => Math.hypot((label.x - x) / 3, label.y - y) < 14 * devicePixelRatio);
      if (near) Object.assign(near, { x: Math.max(near.x, x), text: `${near.text}, ${point.tag}` });
      else labels.push({ x, y, text: point.tag });
    }
  }
  for (const { x, y, text } of labels) drawLabel(context, text, x, y);
}
