import { highest } from "../../metrics/arithmetic.js";
import type { Comparison, ComparisonEntry } from "../../run/compare.js";
import { hardestHit } from "../findings/finding.js";
import { formatSeeds, UNDEFINED_VALUE } from "../format.js";
import { estimateLegend, formatEstimate, keyMetrics } from "../key-metrics.js";
import { comparisonVerdict } from "../verdict.js";
import { chart, isSpiky, timeAxis } from "./chart.js";
import { loadCurve, troubleStrips } from "./curves.js";
import { type TableCell, table } from "./table.js";
import { sections, shorten, type Terminal, wrap } from "./text.js";
import { footnote, heading, renderVerdict } from "./verdict.js";

const WIDEST_HEAD = 13;

function metricTable({ entries, best, seeds }: Comparison, terminal: Terminal): string {
  const metrics = keyMetrics(entries);
  const marked = (entry: ComparisonEntry, name: string, text: string): TableCell => {
    if (!(name in best)) return text;
    return best[name].includes(entry.label) ? { text: `${text}*`, paint: terminal.colors.green } : `${text} `;
  };
  // Seeds that split are told in words, so a column is worth its room only if some did not recover.
  const tallied = entries.some(({ metrics: { recovered } }) => recovered !== null && recovered < 1);
  const tally = ({ endings, metrics }: ComparisonEntry): string =>
    metrics.recovered === null ? UNDEFINED_VALUE : `${endings.recovered}/${seeds.length}`;
  const twoLines = (label: string): string =>
    label
      .split(/ (?=\S+$)/)
      .map((line) => shorten(line, WIDEST_HEAD))
      .join("\n");
  const head = ["", ...(tallied ? ["seeds\nrecovered"] : []), ...metrics.map(({ label }) => twoLines(label))];
  const rows = entries.map((entry) => [
    entry.label,
    ...(tallied ? [marked(entry, "recovered", tally(entry))] : []),
    ...metrics.map(({ name }) => marked(entry, name, formatEstimate(entry, name))),
  ]);
  const names = metrics.map(({ name }) => name);
  const notes = [
    names.some((name) => name in best) && "* is best, by more than chance on paired seeds and by at least 1%.",
    ...estimateLegend(entries, names),
  ];
  return `${table(head, rows, terminal)}\n\n${footnote(notes, terminal)}`.trimEnd();
}

/** The same service for all, if they all have it. */
function charts({ entries, seeds }: Comparison, terminal: Terminal): string {
  const { colors, columns } = terminal;
  const first = hardestHit(entries[0]);
  const shared = entries.every(({ metrics }) => `services.${first}.peakRate` in metrics);
  const curves = entries.flatMap((entry) => {
    const service = shared ? first : hardestHit(entry);
    return service === undefined ? [] : [{ entry, service, ...loadCurve(entry, service) }];
  });
  const top = highest(curves.flatMap(({ series }) => series));
  if (!top) return "";
  const squareRoot = isSpiky(
    curves.map(({ series }) => series),
    terminal,
  );
  const alike = curves.every(({ title }) => title === curves[0].title);
  const drawn = curves.flatMap(({ entry, title, series }, index) => {
    const seconds = entry.scenario.durationSeconds;
    const sameAxisNext = curves[index + 1]?.entry.scenario.durationSeconds === seconds;
    return [
      colors.bold(wrap(alike ? entry.label : `${entry.label}: ${title}`, columns)),
      chart(series, terminal, { height: 4, top, squareRoot, paint: colors.yellow }),
      ...troubleStrips(entry, ["down"], terminal),
      ...(sameAxisNext ? [] : [timeAxis(seconds, terminal)]),
    ];
  });
  const title = `${alike ? curves[0].title : "Load"}, in seed ${seeds[0]}, on one scale${squareRoot ? " (square root)" : ""}`;
  return [colors.bold(wrap(title, columns)), "", ...drawn].join("\n");
}

export function renderComparison(comparison: Comparison, terminal: Terminal): string {
  const { entries, seeds } = comparison;
  const names = [...new Set(entries.map(({ scenario }) => scenario.name))];
  return sections([
    heading(names.join(", "), [`${seeds.length > 1 ? "means of " : ""}${formatSeeds(seeds)}`], terminal),
    renderVerdict(comparisonVerdict(comparison), terminal),
    metricTable(comparison, terminal),
    charts(comparison, terminal),
  ]);
}
