import { checkCases, runCases } from "../../run/check.js";
import { describeScenario } from "../../run/result.js";
import { SEEDS_TO_JUDGE, seedsFor } from "../../run/seeds.js";
import { pairCases } from "../../study/baseline/compare.js";
import type { Action } from "../command.js";
import { type GateOptions, prepareGate, publishCheck, usesBaseline } from "../gate.js";
import { expandFolders, loadAll } from "../load-all.js";
import { printShard } from "../shards.js";

export const checkCommand: Action<GateOptions & { shard?: string }> = async (paths, options, session) => {
  const { runOptions } = session;
  const { shard } = options;
  const loaded = loadAll(expandFolders(paths, session), session);
  if (shard !== undefined) {
    const { checkShard } = await import("../../study/shard/check.js");
    return printShard(options, session, () => checkShard(loaded, shard, runOptions));
  }
  const scenarios = checkCases(loaded, usesBaseline(options));
  session.addInputsOf(scenarios);
  const baseline = prepareGate(options, session);
  if (baseline) {
    const planned = scenarios.map((each) => ({
      scenario: describeScenario(each),
      seeds: seedsFor(each, runOptions, SEEDS_TO_JUDGE),
    }));
    pairCases(planned, baseline, { file: options.baseline });
  }
  return publishCheck(await runCases(scenarios, runOptions), { scenarios, baseline }, options, session);
};
