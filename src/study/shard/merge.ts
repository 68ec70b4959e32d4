import type { CheckResult } from "../../run/check.js";
import type { RunRecord, SweepOutline, SweepResult } from "../sweep/result.js";
import { sweepResult } from "../sweep/tally.js";
import { type CaseOutline, type CheckedRun, mergedCheck } from "./check.js";
import { joinShards, readShard, type Shard } from "./shard.js";

/**
 * The result that one machine would have given, from shards or the names of their files, in any order.
 * Throws an InputError if one is missing, repeated, or of other work.
 */
export function merge(given: readonly (Shard | string)[]): SweepResult | CheckResult {
  const shards = given.map((each) => (typeof each === "string" ? readShard(each) : each));
  const names = given.map((each, index) => (typeof each === "string" ? each : `shards[${index}]`));
  const { first, runs } = joinShards(shards, names);
  const result =
    first.command === "sweep"
      ? sweepResult(first.outline as SweepOutline, runs as RunRecord[])
      : mergedCheck(first.outline as CaseOutline[], runs as CheckedRun[]);
  // The figures are those of the release that made the runs.
  return { ...result, release: first.release };
}
