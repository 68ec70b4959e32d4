import { writeDuration } from "../../fields/units.js";
import { SECOND } from "../../kernel/time.js";
import { highest } from "../../metrics/arithmetic.js";
import type { Sample } from "../../run/sample.js";
import type { SimulationResult } from "../../run/simulate.js";
import { describeSlo } from "../findings/ending.js";
import { formatSeeds } from "../format.js";
import { estimateLegend, formatEstimate, keyMetrics } from "../key-metrics.js";
import { verdictOf } from "../verdict.js";
import { chart, isSpiky, timeAxis } from "./chart.js";
import { curvesOf, troubleStrips } from "./curves.js";
import { table } from "./table.js";
import { sections, type Terminal, wrap } from "./text.js";
import { footnote, heading, renderVerdict } from "./verdict.js";

function metricTable(result: SimulationResult, terminal: Terminal): string {
  const samples: Sample[] = result.control ? [result, result.control] : [result];
  const names = keyMetrics(samples).map(({ name }) => name);
  if (names.length === 0) return "";
  const head = result.control ? ["metric", "with retries", "without retries"] : ["metric", "value"];
  const rows = names.map((name) => [name, ...samples.map((sample) => formatEstimate(sample, name))]);
  const notes = [names.includes("effectiveDowntime") && describeSlo(result), ...estimateLegend(samples, names)];
  return `${table(head, rows, terminal)}\n${footnote(notes, terminal)}`.trimEnd();
}

function charts(result: SimulationResult, terminal: Terminal): string {
  const { colors, columns } = terminal;
  const which = result.seeds.length > 1 ? `, in seed ${result.seeds[0]}` : "";
  const drawn = curvesOf(result)
    .filter(({ series }) => highest(series))
    .slice(0, 3)
    .map(({ title, series, format, top }, index) => {
      const squareRoot = isSpiky([series], terminal);
      const paint = index === 0 ? colors.yellow : colors.cyan;
      const options = { height: index === 0 ? 6 : 4, format, top, squareRoot, paint };
      return `${colors.bold(wrap(title + which + (squareRoot ? ", square-root scale" : ""), columns))}\n${chart(series, terminal, options)}`;
    });
  if (drawn.length === 0) return "";
  const axis = timeAxis(result.scenario.durationSeconds, terminal);
  return [...drawn, ...troubleStrips(result, ["fault", "down"], terminal), axis].join("\n");
}

export function renderRun(result: SimulationResult, terminal: Terminal): string {
  const { scenario, seeds } = result;
  const facts = [
    `${writeDuration(Math.round(scenario.durationSeconds * SECOND))} simulated`,
    `${seeds.length > 1 ? "mean of " : ""}${formatSeeds(seeds)}`,
  ];
  return sections([
    heading(scenario.label, facts, terminal),
    renderVerdict(verdictOf(result), terminal),
    metricTable(result, terminal),
    charts(result, terminal),
  ]);
}
