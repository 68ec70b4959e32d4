import type { Comparison } from "../../run/compare.js";
import type { SimulationResult } from "../../run/simulate.js";
import type { Output } from "./output.js";

export const CSV_OUTPUT: Output = {
  flags: "--csv <file>",
  description: "write the first seed's time series",
  commands: ["run", "compare"],
  async render(report) {
    const { seriesCsv } = await import("../../report/csv.js");
    const result = report.result as SimulationResult | Comparison;
    const samples = "entries" in result ? result.entries : [{ ...result, label: result.scenario.label }];
    return seriesCsv(samples.map(({ label, seeds, timeline }) => ({ label, seed: seeds[0], timeline })));
  },
};
