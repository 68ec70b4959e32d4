import type { LocatedProblem } from "../../input/error.js";
import type { Problem } from "../../kernel/problem.js";
import type { Run } from "../../metrics/run.js";
import {
  type CaseFacts,
  type CheckOptions,
  type CheckResult,
  checkCases,
  checkResult,
  factsOf,
  judgeCase,
} from "../../run/check.js";
import { RELEASE } from "../../run/release.js";
import { tryJobs } from "../../run/runner.js";
import { SEEDS_TO_JUDGE, seedsFor } from "../../run/seeds.js";
import type { LoadedScenario } from "../../scenario/load.js";
import { fingerprint, substanceOf } from "../fingerprint.js";
import { parseShard, runsOfShard } from "./place.js";
import { type Shard, sealShard } from "./shard.js";

/** A merge needs neither the scenarios nor their plug-ins, so a shard holds all that judging asks of them. */
export interface CaseOutline extends Omit<CaseFacts, "located" | "replay"> {
  readonly seeds: readonly number[];
}

export type CheckedRun =
  | { readonly run: Run; readonly replay: string; readonly warnings: readonly LocatedProblem[] }
  | { readonly refusal: LocatedProblem };

/** One part, given as `K/N`, of the runs of a check. Nothing is judged until the merge, which may bring a baseline. */
export async function checkShard(
  scenarios: LoadedScenario | readonly LoadedScenario[],
  part: string,
  options: CheckOptions = {},
): Promise<Shard<CaseOutline[], CheckedRun>> {
  const shard = parseShard(part);
  const cases = checkCases([scenarios].flat(), true);
  const plans = cases.map((scenario) => ({
    scenario,
    facts: factsOf(scenario),
    seeds: seedsFor(scenario, options, SEEDS_TO_JUDGE),
  }));
  const all = plans.flatMap(({ scenario, facts, seeds }) => seeds.map((seed) => ({ scenario, facts, seed })));
  const jobs = runsOfShard(all.length, shard).map((index) => all[index]);
  const runs: CheckedRun[] = [];
  for await (const attempt of tryJobs(jobs, jobs.length, options)) {
    const { facts, seed } = attempt.job;
    if ("refusal" in attempt) runs.push({ refusal: attempt.refusal.problems[0] });
    else runs.push({ run: attempt.run, replay: facts.replay(seed), warnings: attempt.run.warnings.map(facts.located) });
  }
  const outline = plans.map(({ facts: { located: _, replay: __, ...facts }, seeds }) => ({ ...facts, seeds }));
  const judged = outline.map(({ scenario, seeds, expectations }) => [
    scenario.label,
    seeds,
    expectations.map(({ text }) => text),
  ]);
  return sealShard({
    command: "check",
    shard,
    work: fingerprint([RELEASE], cases.map(substanceOf), judged),
    outline,
    runs,
  });
}

/** The result of a whole check from its runs, wherever they were made. */
export function mergedCheck(outline: readonly CaseOutline[], entries: readonly CheckedRun[]): CheckResult {
  let taken = 0;
  const cases = outline.map(({ seeds, ...facts }) => {
    taken += seeds.length;
    const own = entries.slice(taken - seeds.length, taken);
    const finished = own.filter((entry) => "run" in entry);
    const places = new Map<Problem, LocatedProblem>(
      finished.flatMap(({ run, warnings }) =>
        run.warnings.map((problem, index) => [problem, warnings[index]] as const),
      ),
    );
    return judgeCase(
      {
        ...facts,
        located: (problem) => places.get(problem) as LocatedProblem,
        replay: (seed) => finished[seeds.indexOf(seed)].replay,
      },
      finished.map(({ run }) => run),
      own.find((entry) => "refusal" in entry)?.refusal,
    );
  });
  return checkResult(cases);
}
