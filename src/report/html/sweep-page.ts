import type { GridResult, SensitivityResult, SweepResult } from "../../study/sweep/result.js";
import { formatSeeds, formatShare, plural } from "../format.js";
import type { Content } from "../markup.js";
import { sensitivityRows, sweepRows, sweepVerdict } from "../study/sweep.js";
import { namedTallies, shownMetrics, tallyLegend } from "../study/tally.js";
import type { Page } from "./document.js";
import { figureGrid, picker } from "./figures.js";
import { card, note, section, table, verdictBox } from "./parts.js";
import { descriptionOf, type PageContext, provenance } from "./provenance.js";
import { isMerged, MOST_INPUTS, sensitivityPlot, sweepCurve, sweepHeatMap, titleFor } from "./sweep-figures.js";

const MOST_CHARTS = 10;

function chartedMetrics(result: SweepResult): string[] {
  const [first, ...rest] = shownMetrics(result);
  return [first, "recovered", ...rest].filter(Boolean).slice(0, MOST_CHARTS);
}

function gridFigures(result: GridResult): Content {
  const curves = result.axes.length === 1;
  return [
    note(
      curves
        ? "A band runs from the lowest seed to the highest. A hollow point is a lower bound."
        : "A cell is the mean over the seeds, and the stronger its colour, the worse. A striped cell is a lower bound, and × has no value.",
      result.points.some(({ refusal }) => refusal !== null) &&
        "A point that reached a limit has no value, and leaves a gap.",
      isMerged(result) && "There are too many points to draw, so the worst of each few neighbours stands for them.",
    ),
    figureGrid(chartedMetrics(result).map((metric) => (curves ? sweepCurve : sweepHeatMap)(result, metric))),
  ];
}

function sensitivityFigures(result: SensitivityResult): Content {
  const panels = chartedMetrics(result).map((metric) => ({
    name: titleFor(metric).title,
    content: figureGrid([sensitivityPlot(result, metric)]),
  }));
  return [
    note(
      `Each input is moved by ${formatShare(result.by)}, with the others as they are. A hollow point is a lower bound.`,
      "A metric that nothing moved has no chart.",
      result.inputs.length > MOST_INPUTS && `The first ${MOST_INPUTS} inputs are drawn.`,
    ),
    picker(
      "Metric",
      panels.filter(({ content }) => content),
    ),
  ];
}

export function sweepPage(result: SweepResult, context: PageContext): Page {
  const { scenario, seeds } = result;
  const grid = result.mode === "grid";
  const tallies = namedTallies(result).map(({ tally }) => tally);
  const starred = !grid && result.inputs.some(({ changesVerdict }) => changesVerdict);
  const [rows, settings] = grid ? [sweepRows(result), result.axes.length] : [sensitivityRows(result), 2];
  return {
    title: scenario.label,
    facts: [plural(tallies.length, "point"), formatSeeds(seeds)],
    body: [
      verdictBox(sweepVerdict(result)),
      descriptionOf([scenario]),
      section(
        grid ? "Across the range" : "What each input moves",
        grid ? gridFigures(result) : sensitivityFigures(result),
      ),
      section(
        "Every point",
        card(
          table(rows, (column) => column >= settings),
          note(starred && "* changes the verdict.", ...tallyLegend(tallies, shownMetrics(result))),
        ),
      ),
      provenance([scenario], [seeds], context),
    ],
  };
}
