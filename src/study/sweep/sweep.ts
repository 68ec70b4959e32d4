import type { LoadedScenario } from "../../scenario/load.js";
import { parseShard } from "../shard/place.js";
import { type Shard, sealShard } from "../shard/shard.js";
import { planSweep, type SweepOptions } from "./plan.js";
import type { RunRecord, SweepOutline, SweepResult } from "./result.js";
import { fingerprintOfSweep, runSweep } from "./runs.js";
import { sweepResult } from "./tally.js";

/** Runs every combination of some settings' values, or with `sensitivity` moves one guessed input at a time. */
export async function sweep(loaded: LoadedScenario, options: SweepOptions): Promise<SweepResult> {
  const plan = await planSweep(loaded, options);
  return sweepResult(plan.outline, await runSweep(plan, options));
}

/** One part of that sweep, given as `K/N`, for `merge`. */
export async function sweepShard(
  loaded: LoadedScenario,
  part: string,
  options: SweepOptions,
): Promise<Shard<SweepOutline, RunRecord>> {
  const shard = parseShard(part);
  const plan = await planSweep(loaded, options);
  const runs = await runSweep(plan, options, shard);
  return sealShard({ command: "sweep", shard, work: fingerprintOfSweep(plan), outline: plan.outline, runs });
}
