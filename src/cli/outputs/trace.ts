import type { SimulationResult } from "../../run/simulate.js";
import type { Trace } from "../../study/trace/story.js";
import type { Output, Report } from "./output.js";

/** Both options tell of the same run, so it is traced once. */
const traces = new WeakMap<SimulationResult, Trace>();

async function traceOf(report: Report): Promise<Trace> {
  const result = report.result as SimulationResult;
  const { trace } = await import("../../study/trace/trace.js");
  const traced = traces.get(result) ?? trace(report.scenarios[0], { seed: result.seeds[0] });
  traces.set(result, traced);
  return traced;
}

export const TRACE_OUTPUTS: readonly Output[] = [
  {
    flags: "--trace",
    description: "tell the story of a few operations of the first seed",
    commands: ["run"],
    async render(report) {
      const { renderTrace } = await import("../../report/trace/render.js");
      return `\n${renderTrace(await traceOf(report), report.terminal)}`;
    },
  },
  {
    flags: "--trace-file <file>",
    description: "write those stories as a Chrome trace, which Perfetto opens",
    commands: ["run"],
    async render(report) {
      const { chromeTrace } = await import("../../report/trace/chrome.js");
      return chromeTrace(await traceOf(report));
    },
  },
];
