import uPlot from "uplot";
import { clip } from "../../clip.js";
import type { HeatMap } from "../figure-data.js";
import { baseOptions, namedAxis, timeAxis } from "./axes.js";
import type { Clock } from "./clock.js";
import { element, themeColour } from "./dom.js";
import { readingOf } from "./legend.js";
import { FONT_FAMILY, stripes } from "./pens.js";

const SHADES = 48;

/** From the theme's low end to its high end. Lightness alone orders them, so they need no colour vision. */
function shades(): string[] {
  const [low, middle, high] = ["heat-low", "heat-middle", "heat-high"].map(themeColour);
  return Array.from({ length: SHADES + 1 }, (_, shade) => {
    const share = (2 * shade) / SHADES;
    const [from, to, part] = share < 1 ? [low, middle, share] : [middle, high, share - 1];
    return `color-mix(in oklab, ${from}, ${to} ${part * 100}%)`;
  });
}

export function drawHeatMap(host: HTMLElement, map: HeatMap, clock: Clock | undefined): uPlot {
  const { columns, rows, cells, unit } = map;
  const timed = "stepSeconds" in columns;
  const width = timed ? columns.stepSeconds : 1;
  const count = Math.max(...cells.map((row) => row.length));
  // Named columns, like rows, are centred on whole numbers.
  const edges = Array.from({ length: count + 1 }, (_, column) => column * width - (timed ? 0 : 0.5));
  const defined = cells.flat().filter((value) => value !== null);
  const top = defined.reduce((most, value) => Math.max(most, value), 0);
  const ends = map.lowIsStrong ? [top, defined.reduce((least, value) => Math.min(least, value), top)] : [0, top];
  const readout = element("p", "readout");
  const describeCell = (plot: uPlot): void => {
    const { left = -1, top: down = -1 } = plot.cursor;
    const [column, row] = [
      Math.floor((plot.posToVal(left, "x") - edges[0]) / width),
      Math.round(plot.posToVal(down, "y")),
    ];
    const inside = left >= 0 && plot.over.matches(":hover") && cells[row]?.[column] !== undefined;
    const place = `${rows.label} ${rows.names[row]}${timed ? "" : `, ${columns.label} ${columns.names[column]}`}`;
    const value = inside && readingOf(unit, cells[row][column], map.atLeast?.[row].includes(column));
    readout.textContent = value ? `${place}: ${value}` : "";
  };
  const height = Math.min(330, timed ? 45 + cells.length * 24 : Math.max(260, 70 + cells.length * 36));
  const rowAxis = {
    ...namedAxis(rows.names, "y", host.clientWidth),
    ...(!timed && { label: clip(rows.label, Math.floor(height / 6.5)) }),
  };
  const options: uPlot.Options = {
    ...baseOptions(host, height),
    series: [{}, { paths: () => null, points: { show: false } }],
    // A gap above the first row keeps it apart from the bar that marks downtime.
    scales: { x: { time: false }, y: { dir: -1, range: [-0.5 - cells.length / 25, cells.length - 0.5] } },
    axes: [
      timed
        ? timeAxis(count * width)
        : {
            ...namedAxis(columns.names, "x", host.clientWidth),
            label: clip(columns.label, Math.floor(host.clientWidth / 8)),
          },
      rowAxis,
    ],
    plugins: clock ? [clock.plugin()] : [],
    hooks: { draw: [(plot) => drawCells(plot, map, edges, ends)], setCursor: [describeCell] },
  };
  const plot = new uPlot(options, [edges, edges.map(() => 0)], host);
  const scale = element(
    "div",
    "heat-scale",
    readingOf(unit, ends[0]),
    element("span", "ramp"),
    readingOf(unit, ends[1]),
  );
  host.append(element("div", "chart-key", scale, readout));
  return plot;
}

function drawCells(
  plot: uPlot,
  { cells, unit, atLeast, columns }: HeatMap,
  edges: number[],
  [weak, strong]: number[],
): void {
  const { ctx: context, bbox } = plot;
  const palette = shades();
  const [ink, card] = [themeColour("ink"), themeColour("card")];
  const cutShort = stripes(`${card}70`, "transparent", 7);
  const lefts = edges.map((edge) => Math.round(plot.valToPos(edge, "x", true)));
  context.save();
  context.beginPath();
  context.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  context.clip();
  context.font = `${12 * devicePixelRatio}px ${FONT_FAMILY}`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  for (const [row, values] of cells.entries()) {
    const [y, bottom] = [row - 0.5, row + 0.5].map((edge) => Math.round(plot.valToPos(edge, "y", true)));
    const roomy = bottom - y > 16 * devicePixelRatio;
    const height = Math.max(1, bottom - y - (roomy ? devicePixelRatio : 0));
    for (const [column, value] of values.entries()) {
      const [x, width] = [lefts[column], lefts[column + 1] - lefts[column]];
      if (value === null) {
        // Left blank, a point of a sweep that has no value would pass for a good one.
        context.fillStyle = ink;
        if ("names" in columns) context.fillText("×", x + width / 2, y + height / 2);
        continue;
      }
      const [share, bound] = [
        strong === weak ? 0 : Math.max(0, (value - weak) / (strong - weak)),
        atLeast?.[row].includes(column),
      ];
      for (const style of [palette[Math.round(share * SHADES)], ...(bound ? [cutShort] : [])]) {
        context.fillStyle = style;
        context.fillRect(x, y, Math.max(1, width), height);
      }
      const text = roomy && "names" in columns ? readingOf(unit, value, bound) : "";
      context.fillStyle = share > 0.68 ? card : ink;
      if (text && context.measureText(text).width < width - 4) context.fillText(text, x + width / 2, y + height / 2);
    }
  }
  context.restore();
}
