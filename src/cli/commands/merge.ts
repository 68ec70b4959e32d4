import { InputError } from "../../input/error.js";
import { NOTHING_TO_CHECK } from "../../run/check.js";
import { merge } from "../../study/shard/merge.js";
import type { Action } from "../command.js";
import { type GateOptions, prepareGate, publishCheck, usesBaseline } from "../gate.js";
import { refuseOptions } from "../shards.js";
import { publishSweep } from "./sweep.js";

export const mergeCommand: Action<GateOptions> = async (files, options, session) => {
  for (const file of files) session.inputs.add(file);
  const result = merge(files);
  if (result.format === "retrystorm/sweep") {
    refuseOptions(
      options,
      ["junit", "markdown", "baseline", "tolerance", "saveBaseline"],
      "it is for a check, and these are shards of a sweep",
    );
    session.prepareOutputs();
    return publishSweep(result, [], session);
  }
  refuseOptions(options, ["csv"], "it is for a sweep, and these are shards of a check");
  const baseline = prepareGate(options, session);
  const expecting = result.cases.flatMap(({ scenario }) => (scenario.expectedMetrics.length > 0 ? scenario.file : []));
  const idle = result.cases.find(({ scenario }) => !expecting.includes(scenario.file));
  if (idle && !usesBaseline(options)) throw InputError.at(idle.scenario.file, NOTHING_TO_CHECK);
  return publishCheck(result, { scenarios: [], baseline }, options, session);
};
