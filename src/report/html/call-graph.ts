import type { CallInfo } from "../../run/result.js";
import type { Sample } from "../../run/sample.js";
import { clip } from "../clip.js";
import { amount, callName, isAmplified } from "../findings/finding.js";
import { formatMetric, formatValue, plural } from "../format.js";
import { formatEstimate } from "../key-metrics.js";
import { type Content, type Markup, markup } from "../markup.js";
import { type Link, layOutGraph, type Place } from "./graph-layout.js";
import { card, fold, note, table } from "./parts.js";

/** More calls than this make a tangle. The table under the drawing has them all. */
const MOST_DRAWN_CALLS = 24;
const NODE = { width: 140, height: 46 };
const LABEL = { width: 52, height: 20 };
const COLUMN_PITCH = 114;
/** On a narrow screen the drawing shrinks this far, and then scrolls. */
const LEAST_SCALE = 0.72;

/** `from` and `to` are paths, such as `services.db`. */
interface Call extends Link {
  readonly layers: readonly CallInfo[];
  /** Through all its layers; null if it was never made. */
  readonly amplification: number | null;
}

function callsOf({ scenario, metrics }: Sample): Call[] {
  return scenario.calls
    .filter(({ via }) => via === null)
    .map(({ path, target }) => {
      const layers = scenario.calls.filter((layer) => layer.path === path || layer.path.startsWith(`${path}.via.`));
      const factors = layers.map((layer) => metrics[`${layer.path}.amplification`]);
      return {
        from: path.split(".", 2).join("."),
        to: `${`services.${target}.attempts` in metrics ? "services" : "queues"}.${target}`,
        layers,
        amplification: factors[0] === null ? null : factors.reduce<number>((all, factor) => all * (factor ?? 1), 1),
      };
    });
}

/** The calls that multiply load most, each with a way to it from where its traffic starts, for as long as there is room. */
function callsToDraw(calls: readonly Call[], sample: Sample): Call[] {
  const weight = ({ amplification, to }: Call): number =>
    (amplification ?? 0) * Math.max(1, amount(sample, `${to}.amplification`));
  const ranked = calls.toSorted((a, b) => weight(b) - weight(a));
  const chosen = new Set<Call>();
  const amplified = ranked.filter(({ amplification }) => isAmplified(amplification ?? 0));
  for (const call of calls.length > MOST_DRAWN_CALLS && amplified.length > 0 ? amplified : ranked) {
    const way: Call[] = [];
    for (let step: Call | undefined = call; step && !chosen.has(step); ) {
      way.push(step);
      const from: string = step.from;
      step = ranked.find(({ to }) => to === from);
    }
    const room = MOST_DRAWN_CALLS - chosen.size;
    if (way.length <= room || chosen.size === 0) for (const step of way.slice(0, room)) chosen.add(step);
  }
  return calls.filter((call) => chosen.has(call));
}

const centreOf = ({ column }: Place): number => 2 + NODE.width / 2 + column * COLUMN_PITCH;

function box(place: Place, { width, height }: typeof NODE, radius: number): Markup {
  const [x, y] = [centreOf(place) - width / 2, Math.round(place.y) - height / 2];
  return markup`<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="${radius}"/>`;
}

function text(place: Place, drop: number, className: string, words: string): Markup {
  return markup`<text class="${className}" x="${centreOf(place)}" y="${Math.round(place.y) + drop}">${words}</text>`;
}

function drawNode(path: string, place: Place, sample: Sample): Markup {
  const [section, name] = path.split(".");
  const metric = (own: string): string => formatMetric(`${path}.${own}`, sample.metrics[`${path}.${own}`]);
  const details: Record<string, string> = {
    clients: `${metric("successRate")} succeed`,
    services: `${metric("amplification")} load`,
    queues: `${metric("deliveriesPerMessage")} deliveries`,
  };
  const hot = isAmplified(amount(sample, `${path}.amplification`));
  return markup`<g class="node ${hot && "bad"}"><title>${path}</title>${box(place, NODE, section === "services" ? 5 : 20)}
${text(place, -3, "title", clip(name, 17))}${text(place, 14, "detail", details[section])}</g>\n`;
}

function drawCall(call: Call, from: Place, route: readonly Place[], to: Place): Markup {
  const arrowLength = 8;
  const stops = [
    [centreOf(from) + NODE.width / 2, from.y],
    ...route.flatMap((place) => {
      const half = (place.column % 2 === 0 ? NODE.width : 8) / 2;
      return [-half, half].map((offset) => [centreOf(place) + offset, place.y]);
    }),
    [centreOf(to) - NODE.width / 2 - arrowLength, to.y],
  ].map((stop) => stop.map(Math.round));
  const curves = stops.slice(1).map(([x, y], index) => {
    const [lastX, lastY] = stops[index];
    return `C${(lastX + x) / 2} ${lastY} ${(lastX + x) / 2} ${y} ${x} ${y}`;
  });
  const label = route[route.length - 1];
  const factor = call.amplification ?? 1;
  const width = Math.min(5, 1.25 + 1.5 * Math.log2(Math.max(1, factor))).toFixed(1);
  return markup`<g class="call ${isAmplified(factor) && "bad"}"><title>${callName(call.layers[0])}</title>
<path class="wire" stroke-width="${width}" d="M${stops[0].join(" ")}${curves}"/>
<path class="arrow" d="M${stops[stops.length - 1].join(" ")}v-5l${arrowLength} 5l-${arrowLength} 5z"/>
${box(label, LABEL, 10)}${text(label, 4, "", formatValue("ratio", call.amplification))}</g>\n`;
}

function drawGraph(calls: readonly Call[], sample: Sample): Markup {
  const heights = { node: NODE.height + 12, label: LABEL.height + 6, wire: 14 };
  const { nodes, routes, columns, height } = layOutGraph(calls, heights);
  const width = (columns - 1) * COLUMN_PITCH + NODE.width + 4;
  const placeOf = (path: string): Place => nodes.get(path) as Place;
  const size = `max-width:${width}px;min-width:${Math.round(width * LEAST_SCALE)}px`;
  return markup`<div class="wide" tabindex="0"><svg class="graph" viewBox="0 0 ${width} ${Math.ceil(height)}" style="${size}" role="img" aria-label="Call graph; the table below has its figures">
${calls.map((call, index) => drawCall(call, placeOf(call.from), routes[index], placeOf(call.to)))}
${[...nodes].map(([path, place]) => drawNode(path, place, sample))}</svg></div>`;
}

export function callGraph(sample: Sample): Content {
  const calls = callsOf(sample);
  if (calls.length === 0) return false;
  const drawn = callsToDraw(calls, sample);
  return card(
    drawGraph(drawn, sample),
    note(
      "Rounded boxes are clients and queues. An arrow shows the attempts made for each call. A service shows its load against what it would get if nothing failed.",
      drawn.length < calls.length &&
        `These are ${drawn.length} of ${plural(calls.length, "call")}: those that multiply load most, and the way to them.`,
    ),
  );
}

/** Every layer of every call, the most amplified first. */
export function callTable(sample: Sample): Content {
  const columns = ["amplification", "calls", "attempts", "timeouts", "failed"];
  const amplification = ({ path }: CallInfo): number => amount(sample, `${path}.amplification`);
  const rows = sample.scenario.calls
    .toSorted((a, b) => amplification(b) - amplification(a))
    .map((call) => [callName(call), ...columns.map((column) => formatEstimate(sample, `${call.path}.${column}`))]);
  return (
    rows.length > 0 &&
    fold(
      `Every call (${rows.length})`,
      table([["call", ...columns], ...rows], (column) => column > 0),
    )
  );
}
