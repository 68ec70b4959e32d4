import { writeQuantity } from "../../study/quantity.js";
import type { TippingResult } from "../../study/tipping/result.js";
import { listOf, plural } from "../format.js";
import type { Content } from "../markup.js";
import { tippingRows, tippingVerdict } from "../study/tipping.js";
import type { Page } from "./document.js";
import type { Line } from "./figure-data.js";
import { figure, figureGrid } from "./figures.js";
import { card, section, table, verdictBox } from "./parts.js";
import { descriptionOf, type PageContext, provenance } from "./provenance.js";
import { axisFor } from "./sweep-figures.js";

function chanceCurve({ probes: all, range, path, unit, bracket, today, goals }: TippingResult): Content {
  // A line out to a value of today's beyond the range would show chances that nothing measured.
  const probes = all.filter(({ value }) => value >= range[0] && value <= range[1]);
  const write = (value: number): string => writeQuantity({ value, unit });
  const positions = probes.map(({ value }) => value);
  const line: Line = {
    label: "Seeds",
    pen: 0,
    values: probes.map(({ chance }) => chance),
    band: [probes.map(({ interval }) => interval[0]), probes.map(({ interval }) => interval[1])],
  };
  const zones = [
    ...(bracket
      ? [{ from: bracket[0], until: bracket[1], label: `tips from ${bracket.map(write).join(" to ")}` }]
      : []),
    ...(today ? [{ from: today.value, until: today.value, label: `today, ${write(today.value)}` }] : []),
  ];
  const note = "share of seeds, with the 95% interval of the chance; drag to zoom";
  const chart = { x: axisFor(path, unit), positions, places: positions.map(write), lines: [line], zones };
  return figure(`Where ${listOf(goals)} holds`, note, { kind: "curve", unit: "share", ...chart });
}

export function tippingPage(result: TippingResult, context: PageContext): Page {
  const { scenario, probes, runs } = result;
  return {
    title: scenario.label,
    facts: [plural(probes.length, "value"), plural(runs, "run")],
    body: [
      verdictBox(tippingVerdict(result)),
      descriptionOf([scenario]),
      figureGrid([chanceCurve(result)]),
      section("Every value tried", card(table(tippingRows(result), (column) => column > 1))),
      provenance([scenario], [], context),
    ],
  };
}
