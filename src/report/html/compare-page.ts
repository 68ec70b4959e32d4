import { isDeepStrictEqual } from "node:util";
import type { Comparison, ComparisonEntry } from "../../run/compare.js";
import { callName } from "../findings/finding.js";
import { formatSeeds, UNDEFINED_VALUE } from "../format.js";
import { estimateLegend, keyMetrics } from "../key-metrics.js";
import { type Content, markup } from "../markup.js";
import { comparisonVerdict } from "../verdict.js";
import { callGraph, callTable } from "./call-graph.js";
import type { Page } from "./document.js";
import type { Backdrop } from "./figure-data.js";
import { figureGrid, picker, timeline } from "./figures.js";
import { describeBands, downtimeStrip, overlayFigure, seedSpread, serviceOverlays, WHOLE_SYSTEM } from "./overlays.js";
import { card, note, section, stacked, table, verdictBox } from "./parts.js";
import { descriptionOf, type PageContext, provenance, titleOf, warningList } from "./provenance.js";
import { backdropOf, markList, serviceSection } from "./run-figures.js";
import { breakerFigure } from "./series-figures.js";

/** More lines than this cannot be told apart. */
const MOST_OVERLAID = 8;

function metricTable({ entries, best, seeds }: Comparison): Content {
  const metrics = keyMetrics(entries);
  const marked = ({ label }: ComparisonEntry, name: string, cell: Content): Content =>
    best[name]?.includes(label) ? markup`<span class="toned good">★&nbsp;${cell}</span>` : cell;
  const tally = ({ endings, metrics: { recovered } }: ComparisonEntry): string =>
    recovered === null ? UNDEFINED_VALUE : `${endings.recovered} of ${seeds.length}`;
  const rows = entries.map((entry) => [
    entry.label,
    marked(entry, "recovered", tally(entry)),
    ...metrics.map(({ name }) => marked(entry, name, stacked(entry, name))),
  ]);
  const names = metrics.map(({ name }) => name);
  return card(
    table([["", "seeds recovered", ...metrics.map(({ label }) => label)], ...rows], (column) => column > 0),
    note(
      ["recovered", ...names].some((name) => name in best) &&
        "★ beats every unmarked row by more than chance, on paired seeds.",
      ...estimateLegend(entries, names),
    ),
  );
}

/** Only the faults that all have are shaded, and no downtime, since each has its own. */
function sharedBackdrop(entries: readonly ComparisonEntry[]): Backdrop {
  const incidents = entries.flatMap(({ runs }) => runs[0].incident ?? []);
  const [from, until] = [
    Math.min(...incidents.map((span) => span.from)),
    Math.max(...incidents.map((span) => span.until)),
  ];
  return {
    endSeconds: Math.max(...entries.map(({ scenario }) => scenario.durationSeconds)),
    marks: entries[0].timeline.marks.filter((mark) =>
      entries.every(({ timeline: { marks } }) => marks.some((other) => isDeepStrictEqual(mark, other))),
    ),
    downtime: [],
    incident: incidents.length > 0 ? { from, until } : null,
  };
}

function overTime(entries: readonly ComparisonEntry[], shown: readonly ComparisonEntry[]): Content {
  const backdrop = sharedBackdrop(entries);
  const overlays = [...WHOLE_SYSTEM, ...serviceOverlays(shown[0])].map((overlay) => overlayFigure(shown, overlay));
  return [
    markList(backdrop.marks),
    note(
      describeBands(shown[0].seeds),
      entries.some(({ timeline: { marks } }) => marks.length > backdrop.marks.length) &&
        "Only faults and actions that all share are marked.",
      entries.length > shown.length && `The first ${shown.length} of ${entries.length} are drawn.`,
    ),
    timeline(backdrop, [figureGrid([downtimeStrip(entries)]), figureGrid(overlays)]),
  ];
}

function closeUp(entry: ComparisonEntry, among: number): Content {
  const calls = entry.scenario.calls.map((call) => ({ path: call.path, label: callName(call) }));
  const allowance = { services: 1, queues: 0, instanceRows: Math.floor(200 / among) };
  return [
    callGraph(entry),
    entry.scenario.calls.length * among <= 400 && callTable(entry),
    markList(entry.timeline.marks),
    timeline(backdropOf(entry), [serviceSection(entry, allowance), figureGrid([breakerFigure(entry.timeline, calls)])]),
  ];
}

export function comparePage(comparison: Comparison, context: PageContext): Page {
  const { entries, seeds } = comparison;
  const scenarios = entries.map(({ scenario }) => scenario);
  const shown = entries.slice(0, MOST_OVERLAID);
  const [weightiest] = keyMetrics(entries);
  const closeUps = shown.map((entry) => ({ name: entry.label, content: closeUp(entry, shown.length) }));
  return {
    title: titleOf(scenarios),
    facts: [`${seeds.length > 1 ? "means of " : ""}${formatSeeds(seeds)}`],
    body: [
      verdictBox(comparisonVerdict(comparison)),
      metricTable(comparison),
      warningList(entries),
      descriptionOf(scenarios),
      seeds.length > 1 && weightiest && figureGrid([seedSpread(entries, weightiest)]),
      section("Over time", overTime(entries, shown)),
      section(
        "One at a time",
        note(`The call graph is over all seeds, and the charts are of seed ${seeds[0]}.`),
        picker("Show", closeUps),
      ),
      provenance(scenarios, [seeds], context),
    ],
  };
}
