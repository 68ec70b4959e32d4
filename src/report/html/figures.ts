import { describeMetric, type MetricUnit } from "../../metrics/catalogue.js";
import { safeText } from "../format.js";
import { type Content, Markup, markup } from "../markup.js";
import type { Backdrop, FigureData } from "./figure-data.js";

const VALUE_KEYS = new Set(["values", "band", "cells"]);

function rounded(values: unknown, digits: number): unknown {
  if (Array.isArray(values)) return values.map((value) => rounded(value, digits));
  if (typeof values !== "number") return values;
  return Math.abs(values) >= 1000 ? Math.round(values) : Number(values.toPrecision(digits));
}

/** For the page's script. With no `<` in it, no text can end the element. */
function embed(data: FigureData | Backdrop): Markup {
  // Time series are most of a page's size. Other figures must read the same as the tables beside them.
  const digits = "stepSeconds" in ("columns" in data ? data.columns : data) ? 4 : 7;
  const json = JSON.stringify(data, (key, value) => {
    if (VALUE_KEYS.has(key)) return rounded(value, digits);
    return typeof value === "string" ? safeText(value) : value;
  });
  return markup`<script type="application/json">${new Markup(json.replaceAll("<", "\\u003c"))}</script>`;
}

export function unitOf(metric: string): MetricUnit {
  return describeMetric(metric)?.unit ?? "count";
}

export function figure(title: string, note: string, data: FigureData): Markup {
  return markup`<figure><figcaption>${title} <small>${note}</small></figcaption>${embed(data)}<div class="plot"></div></figure>\n`;
}

/** Side by side where there is room. With an odd number, the first takes a whole row. */
export function figureGrid(figures: readonly Content[]): Content {
  return figures.some(Boolean) && markup`<div class="figures">${figures}</div>`;
}

/** Shows one panel at a time, the first to begin with. */
export function picker(label: string, panels: readonly { name: string; content: Content }[]): Content {
  if (panels.length < 2) return panels.map(({ name, content }) => markup`<h3>${label}: ${name}</h3>${content}`);
  const options = panels.map(({ name }) => markup`<option>${name}</option>`);
  const bodies = panels.map(
    ({ content }, index) => markup`<div class="panel"${index > 0 && " hidden"}>${content}</div>`,
  );
  return markup`<div class="picker"><label>${label} <select autocomplete="off">${options}</select></label>${bodies}</div>`;
}

/** Figures on one time axis, with its controls and the key to its shading. */
export function timeline(backdrop: Backdrop, content: Content): Markup {
  const { marks, downtime, incident } = backdrop;
  const lasting = marks.some(({ source, from, until }) => source === "fault" && until > from);
  const moments = marks.some(({ source, from, until }) => source === "action" || until === from);
  return markup`<div class="timeline">${embed(backdrop)}
<div class="key">
${downtime.length > 0 && markup`<span><span class="swatch downtime"></span>Users down</span>`}
${lasting && markup`<span><span class="swatch fault"></span>Fault</span>`}
${moments && markup`<span>▼ Sudden fault or operator's action</span>`}
<span class="note">Drag across a chart to zoom them all. Press a name in a legend to hide its line.</span>
</div>
<div class="toolbar">
<button data-zoom="all">Whole run</button>${incident && markup`<button data-zoom="incident">Incident</button>`}
<button data-zoom="in" aria-label="Zoom in">+</button><button data-zoom="out" aria-label="Zoom out">−</button>
<button data-zoom="earlier" aria-label="Earlier">←</button><button data-zoom="later" aria-label="Later">→</button>
<button data-logarithmic aria-pressed="false" aria-label="Logarithmic scale">Log</button><output aria-live="off"></output>
</div>
${content}</div>`;
}
