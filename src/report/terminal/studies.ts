import type { SweepResult } from "../../study/sweep/result.js";
import type { TippingResult } from "../../study/tipping/result.js";
import type { TuneResult } from "../../study/tune/result.js";
import { formatSeeds, plural } from "../format.js";
import { estimateLegend } from "../key-metrics.js";
import { sensitivityRows, sweepRows, sweepVerdict } from "../study/sweep.js";
import { namedTallies, shownMetrics, tallyLegend } from "../study/tally.js";
import { tippingRows, tippingVerdict } from "../study/tipping.js";
import { summaryOf, tuneMetrics, tuneRows, tuneVerdict } from "../study/tune.js";
import { sweepChart } from "./sweep-chart.js";
import { table } from "./table.js";
import { safeText, sections, shorten, type Terminal, wrap } from "./text.js";
import { footnote, heading, renderVerdict } from "./verdict.js";

const MOST_ROWS = 41;
const WIDEST_HEAD = 24;

/** Heads break at their last space or dot, to keep the columns narrow. */
function tableWithNotes(
  [head, ...rows]: string[][],
  notes: readonly (string | false)[],
  terminal: Terminal,
  textColumns = 1,
): string {
  const heads = head.map((text) =>
    text
      .split(/[ .](?=[^ .]+$)/)
      .map((line) => shorten(line, WIDEST_HEAD))
      .join("\n"),
  );
  return `${table(heads, rows, terminal, textColumns)}\n${footnote(notes, terminal)}`.trimEnd();
}

function sweepTable(result: SweepResult, terminal: Terminal): string {
  const tallies = namedTallies(result).map(({ tally }) => tally);
  const elsewhere = "--csv FILE and --json give every run.";
  if (result.mode === "grid") {
    if (tallies.length > MOST_ROWS)
      return footnote([`${plural(tallies.length, "point")} are too many for a table.`, elsewhere], terminal);
    // As one cell, since a table that is too wide repeats only its first column.
    const count = result.axes.length;
    const [head, ...rows] = sweepRows(result);
    const name = result.axes.map(({ path }) => path.split(".").at(-1)).join(",");
    const joined = rows.map((row) => [row.slice(0, count).join(" × "), ...row.slice(count)]);
    return tableWithNotes(
      [[name, ...head.slice(count)], ...joined],
      tallyLegend(tallies, shownMetrics(result)),
      terminal,
      2,
    );
  }
  const rows = sensitivityRows(result);
  const notes = [
    result.inputs.some(({ changesVerdict }) => changesVerdict) && "* changes the verdict.",
    ...tallyLegend(tallies.slice(0, MOST_ROWS), shownMetrics(result).slice(0, 2)),
    rows.length > MOST_ROWS + 1 && `These are the first ${MOST_ROWS} rows; ${elsewhere}`,
  ];
  return tableWithNotes(rows.slice(0, MOST_ROWS + 1), notes, terminal, 3);
}

export function renderSweep(result: SweepResult, terminal: Terminal): string {
  const { scenario, seeds } = result;
  const what = result.mode === "grid" ? plural(result.points.length, "point") : "sensitivity";
  return sections([
    heading(scenario.label, [what, `${seeds.length > 1 ? "means of " : ""}${formatSeeds(seeds)}`], terminal),
    renderVerdict(sweepVerdict(result), terminal),
    sweepTable(result, terminal),
    result.mode === "grid" && sweepChart(result, terminal),
  ]);
}

export function renderTipping(result: TippingResult, terminal: Terminal): string {
  return sections([
    heading(result.scenario.label, [result.path, plural(result.runs, "run")], terminal),
    renderVerdict(tippingVerdict(result), terminal),
    tableWithNotes(tippingRows(result), ["The chance is a 95% interval."], terminal, 2),
  ]);
}

export function renderTune(result: TuneResult, terminal: Terminal): string {
  const { scenario, calls, variant, finding, today, front } = result;
  const notes = [
    ...estimateLegend([today, ...front].map(summaryOf), tuneMetrics(result)),
    front.length > 1 && "--json has the settings of every policy.",
  ];
  const lead = finding === "improved" ? "To use policy A" : "To try policy A all the same";
  const lines = variant
    ?.trimEnd()
    .split("\n")
    .map((line) => `  ${safeText(line)}`);
  return sections([
    heading(scenario.label, [plural(calls.length, "call"), plural(result.runs, "run")], terminal),
    renderVerdict(tuneVerdict(result), terminal),
    tableWithNotes(tuneRows(result), notes, terminal),
    lines && wrap(`${lead}, paste this into the scenario, or under the variants that it has:`, terminal.columns),
    lines && ["variants:", ...lines].join("\n"),
  ]);
}
