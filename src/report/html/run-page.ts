import { describeMetric } from "../../metrics/catalogue.js";
import type { SimulationResult } from "../../run/simulate.js";
import { formatSeconds, formatSeeds } from "../format.js";
import { estimateLegend, formatEstimate, keyMetrics } from "../key-metrics.js";
import { type Content, markup } from "../markup.js";
import { verdictOf } from "../verdict.js";
import { callGraph, callTable } from "./call-graph.js";
import type { Page } from "./document.js";
import { figureGrid, timeline } from "./figures.js";
import { describeBands, downtimeStrip, type Labelled, overlayFigure, seedSpread, WHOLE_SYSTEM } from "./overlays.js";
import { code, fold, note, section, subsection, table, tiles, verdictBox } from "./parts.js";
import { descriptionOf, type PageContext, provenance, warningList } from "./provenance.js";
import { type Allowance, backdropOf, describeSteps, markList, runFigures } from "./run-figures.js";

const ALLOWANCE: Allowance = { services: 8, queues: 4, instanceRows: 250 };
const MOST_TILES = 7;

function keyFigures(result: SimulationResult): Content {
  const { control } = result;
  const metrics = keyMetrics([result]).slice(0, MOST_TILES);
  const items = metrics.map(({ name, label }) => ({
    label,
    value: formatEstimate(result, name),
    note: control && `${formatEstimate(control, name)} without\u00a0retries`,
  }));
  const names = metrics.map(({ name }) => name);
  return [tiles(items), note(...estimateLegend(control ? [result, control] : [result], names))];
}

/** What the first seed alone cannot show: the other seeds, and the same run without retries. */
function overlays(samples: readonly Labelled[]): Content {
  const [{ seeds }, control] = samples;
  if (!control && seeds.length === 1) return false;
  const figures = WHOLE_SYSTEM.slice(0, 2).map((overlay) => overlayFigure(samples, overlay));
  return subsection(control ? "With and without retries" : "Across seeds", [
    note(describeBands(seeds), Boolean(control) && "The shading is for the run with retries."),
    figureGrid([seeds.length > 1 && downtimeStrip(samples), ...figures]),
  ]);
}

/** The whole system's metrics and the clients'. A large system has thousands more, which --json gives. */
function metricTable(samples: readonly Labelled[]): Content {
  const names = Object.keys(samples[0].metrics).filter((name) =>
    samples.some(({ metrics }) => typeof metrics[name] === "number"),
  );
  const few = names.length <= 400;
  const rows = names
    .filter((name) => few || !/^(?:clients|services|queues)\./.test(name))
    .map((name) => [
      markup`${code(name)}<small>${describeMetric(name)?.meaning}</small>`,
      ...samples.map((sample) => formatEstimate(sample, name)),
    ]);
  const head = ["metric", ...samples.map(({ label }) => label)];
  return fold(
    few ? "Every metric" : "Metrics of the whole system",
    table([head, ...rows], (column) => column > 0),
  );
}

export function runPage(result: SimulationResult, context: PageContext): Page {
  const { scenario, seeds, control } = result;
  const samples: Labelled[] = control
    ? [
        { ...result, label: "with retries" },
        { ...control, label: "without retries" },
      ]
    : [{ ...result, label: "this scenario" }];
  const [weightiest] = keyMetrics([result]);
  const several = seeds.length > 1;
  return {
    title: scenario.label,
    facts: [
      `${formatSeconds(scenario.durationSeconds)} simulated`,
      `${several ? "mean of " : ""}${formatSeeds(seeds)}`,
    ],
    body: [
      verdictBox(verdictOf(result)),
      keyFigures(result),
      warningList([result]),
      descriptionOf([scenario]),
      several && weightiest && figureGrid([seedSpread(samples, weightiest)]),
      section(
        several ? `Over time, in seed ${seeds[0]}` : "Over time",
        markList(result.timeline.marks),
        timeline(backdropOf(result), [runFigures(result, ALLOWANCE), overlays(samples), note(describeSteps(result))]),
      ),
      section("Call graph", callGraph(result), callTable(result), metricTable(samples)),
      provenance([scenario], [seeds], context),
    ],
  };
}
