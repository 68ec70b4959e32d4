import type { SweepResult } from "../../study/sweep/result.js";
import type { Output } from "./output.js";

export const SWEEP_CSV_OUTPUT: Output = {
  flags: "--csv <file>",
  description: "write a row for each run of the sweep",
  commands: ["sweep", "merge"],
  render: async ({ result }) => (await import("../../report/study/csv.js")).sweepCsv(result as SweepResult),
};
