import { clip } from "../clip.js";
import { isAmplified } from "../findings/finding.js";
import { formatValue } from "../format.js";
import { type Markup, markup } from "../markup.js";
import { type GraphLayout, type Link, layOutGraph, type Place } from "./graph-layout.js";

export interface Arrow extends Link {
  readonly title: string;
  /** Null if the call was never made. */
  readonly amplification: number | null;
}

export interface Box {
  readonly name: string;
  readonly detail: string;
  readonly rounded: boolean;
  readonly hot: boolean;
}

type Pair = readonly [x: number, y: number];

const NODE: Pair = [140, 46];
const LABEL: Pair = [52, 20];
const ARROWHEAD = 8;
const BEND = 16;
const PAGE_WIDTH = 1090;
/** On a narrow screen the drawing shrinks this far, and then scrolls. */
const LEAST_SCALE = 0.75;

/** A layout, turned to run rightward or downward. */
interface Drawing extends GraphLayout {
  readonly size: Pair;
  /** How far a node reaches from its centre, in the direction of the calls. */
  readonly reach: number;
  /** A place's centre, or a point that is `ahead` of it or to its `side`. */
  at(place: Place, ahead?: number, side?: number): Pair;
}

function arrange(arrows: readonly Arrow[], downward: boolean): Drawing {
  const turn = ([along, across]: Pair): Pair => (downward ? [across, along] : [along, across]);
  const [[length, breadth], [, labelBreadth], pitch] = [turn(NODE), turn(LABEL), downward ? 52 : 120];
  const layout = layOutGraph(arrows, { node: breadth + 12, label: labelBreadth + 6, wire: 14 });
  return {
    ...layout,
    size: turn([(layout.columns - 1) * pitch + length + 4, Math.ceil(layout.height)]),
    reach: length / 2,
    at: ({ column, y }, ahead = 0, side = 0) => turn([2 + length / 2 + column * pitch + ahead, Math.round(y) + side]),
  };
}

function rectangle([x, y]: Pair, [width, height]: Pair, radius: number): Markup {
  return markup`<rect x="${x - width / 2}" y="${y - height / 2}" width="${width}" height="${height}" rx="${radius}"/>`;
}

function text([x, y]: Pair, drop: number, className: string, words: string): Markup {
  return markup`<text class="${className}" x="${x}" y="${y + drop}">${words}</text>`;
}

function drawNode(key: string, centre: Pair, { name, detail, rounded, hot }: Box): Markup {
  return markup`<g class="node ${hot && "bad"}"><title>${key}</title>${rectangle(centre, NODE, rounded ? 20 : 5)}
${text(centre, -3, "title", clip(name, 17))}${text(centre, 14, "detail", detail)}</g>\n`;
}

function drawArrow(arrow: Arrow, route: readonly Place[], { nodes, reach, at }: Drawing): Markup {
  const [from, to] = [arrow.from, arrow.to].map((key) => nodes.get(key) as Place);
  const end = -reach - ARROWHEAD;
  // Beside a node the wire runs straight, and it bends only in the gaps between.
  const passes = route.map((place) => ({ place, half: place.column % 2 === 0 ? reach : 2 }));
  const stops = [{ place: from, half: reach }, ...passes, { place: to, half: -end }];
  const curves = stops.slice(1).map(({ place, half }, index) => {
    const last = stops[index];
    const onward = place === to ? "" : `L${at(place, half)}`;
    return `C${at(last.place, last.half + BEND)} ${at(place, -half - BEND)} ${at(place, -half)}${onward}`;
  });
  const label = at(route[route.length - 1]);
  const factor = arrow.amplification ?? 1;
  const width = Math.min(5, 1.25 + 1.5 * Math.log2(Math.max(1, factor))).toFixed(1);
  return markup`<g class="call ${isAmplified(factor) && "bad"}"><title>${arrow.title}</title>
<path class="wire" stroke-width="${width}" d="${`M${at(from, reach)}`}${curves}"/>
<path class="arrow" d="${`M${at(to, end, -5)} ${at(to, -reach)} ${at(to, end, 5)}z`}"/>
${rectangle(label, LABEL, 10)}${text(label, 4, "", formatValue("ratio", arrow.amplification))}</g>\n`;
}

/** From left to right, unless that is too wide for the page and top to bottom is narrower. */
export function drawGraph(arrows: readonly Arrow[], boxFor: (key: string) => Box): Markup {
  const [rightward, downward] = [arrange(arrows, false), arrange(arrows, true)];
  const drawing = rightward.size[0] > Math.max(PAGE_WIDTH, downward.size[0]) ? downward : rightward;
  const [width, height] = drawing.size;
  const size = `max-width:${width}px;min-width:${Math.round(width * LEAST_SCALE)}px`;
  return markup`<div class="wide" tabindex="0"><svg class="graph" viewBox="0 0 ${width} ${height}" style="${size}" role="img" aria-label="Call graph">
${arrows.map((arrow, index) => drawArrow(arrow, drawing.routes[index], drawing))}
${[...drawing.nodes].map(([key, place]) => drawNode(key, drawing.at(place), boxFor(key)))}</svg></div>`;
}
