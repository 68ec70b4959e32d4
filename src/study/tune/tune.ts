import { count } from "../../fields/values.js";
import { InputError } from "../../input/error.js";
import { sum } from "../../metrics/arithmetic.js";
import { costSign } from "../../metrics/catalogue.js";
import type { Run } from "../../metrics/run.js";
import { layersOf } from "../../model/call/spec.js";
import { edgesOf } from "../../model/graph.js";
import type { Scenario } from "../../model/scenario.js";
import { leaders } from "../../run/best.js";
import { readOption } from "../../run/options.js";
import { describeScenario, stamp } from "../../run/result.js";
import type { RunnerOptions } from "../../run/runner.js";
import { SEEDS_TO_JUDGE, type SeedOptions, seedsFor } from "../../run/seeds.js";
import { summarise } from "../../run/summary.js";
import type { LoadedScenario } from "../../scenario/load.js";
import { rankedBy } from "../ranking.js";
import { Rounds } from "../rounds.js";
import { judgeTrial, passMark, trialMaker } from "./error-trial.js";
import { TunedLayers } from "./layers.js";
import { frontOf, type Merit, meritOf, TRADE_OFFS } from "./merit.js";
import type { TunedPolicy, TuneResult } from "./result.js";
import { type Candidate, type Contest, HEATS, PolicySearch } from "./search.js";
import { NO_RETRIES, PLAIN_RETRIES, type Policy } from "./space.js";
import { freeVariantName, variantYaml } from "./variant.js";

const POLICIES_BY_DEFAULT = 160;
const TRIAL_SEEDS = 3;

export interface TuneOptions extends SeedOptions, RunnerOptions {
  /** Lines like those of `expect`. With none: the least downtime at no loss of success. */
  readonly goals?: readonly string[];
  /** The paths of the calls to tune; all if left out. */
  readonly calls?: readonly string[];
  /** How many policies to try; 160 if left out. */
  readonly policies?: number;
}

interface Confirmed {
  readonly runs: readonly Run[];
  readonly merit: Merit;
  readonly policy: TunedPolicy;
}

/** Searches attempts, backoff, jitter, timeout, budget and breaker, and confirms the best on seeds of their own. */
export async function tune(loaded: LoadedScenario, options: TuneOptions = {}): Promise<TuneResult> {
  const policies = readOption("--policies", count(10, 10_000), options.policies) ?? POLICIES_BY_DEFAULT;
  const finals = HEATS[HEATS.length - 1];
  const asked = seedsFor(loaded, options, SEEDS_TO_JUDGE);
  const searchSeeds = Array.from({ length: finals.seeds }, (_, index) => asked[0] + index);
  const freshSeeds = asked.map((seed) => seed + finals.seeds);
  const inHeats = sum(HEATS.map((heat) => heat.policies * heat.seeds)) / 2;
  const rounds = new Rounds(options, 2 * policies + inHeats + (finals.policies + 1) * (asked.length + TRIAL_SEEDS));
  const contest = await prepare(loaded, options, searchSeeds, rounds);
  const search = new PolicySearch(contest);
  const [today, ...finalists] = await confirm(contest, await search.finalists(policies), freshSeeds);

  // The order stays that of the search, so that the fresh seeds test the pick and do not choose it.
  const confirmed = finalists.filter(({ policy }) => policy.confirmed);
  const front = frontOf(confirmed.length > 0 ? confirmed : finalists);
  const variantName = freeVariantName(loaded);
  return {
    ...stamp("tune"),
    scenario: describeScenario(loaded),
    goals: contest.goals.map(({ text }) => text),
    calls: contest.layers.paths,
    searchSeeds,
    freshSeeds,
    tradeOffs: TRADE_OFFS.map(({ metric }) => metric),
    tried: search.tried,
    droppedAtLimit: search.droppedAtLimit,
    droppedByErrorTrial: search.droppedByErrorTrial,
    runs: rounds.runs,
    errorTrial: contest.mark,
    today: today.policy,
    front: front.map((each) => ({ ...each.policy, bestAt: bestAt(each, front) })),
    finding: findingOf(today, front[0]),
    variantName,
    variant: front.length > 0 ? variantYaml(loaded, variantName, front[0].policy.overrides) : null,
  };
}

async function runsOf(rounds: Rounds, scenario: LoadedScenario, seeds: readonly number[]): Promise<Run[]> {
  return (await rounds.run(seeds.map((seed) => ({ scenario, seed })))).map((attempt) => {
    if ("refusal" in attempt) throw attempt.refusal;
    return attempt.run;
  });
}

async function prepare(
  loaded: LoadedScenario,
  options: TuneOptions,
  seeds: number[],
  rounds: Rounds,
): Promise<Contest> {
  const goals = (options.goals ?? []).map((text) => loaded.goal(text));
  const layers = new TunedLayers(loaded, options.calls ?? []);
  const today = await runsOf(rounds, loaded, seeds);
  if (goals.length === 0 && today.some(({ metrics }) => metrics.effectiveDowntime === null)) {
    throw InputError.at(
      loaded.file,
      "it has too few users' operations to judge downtime. Say what to aim for with --goal",
    );
  }
  const toTrial = trialMaker(loaded, layers.specs);
  const inTrial = (scenario: Scenario): Promise<Run[]> =>
    runsOf(rounds, { ...loaded, scenario }, seeds.slice(0, TRIAL_SEEDS));
  const under = (policy: Policy): Scenario => toTrial(loaded.with({ set: layers.overridesFor(policy) }).scenario);
  const mark = passMark(
    await inTrial(under(NO_RETRIES)),
    await inTrial(under(PLAIN_RETRIES)),
    await inTrial({ ...toTrial(loaded.scenario), faults: [] }),
    loaded.scenario,
  );
  return { loaded, layers, goals, seeds, today, toTrial, mark, rounds };
}

/** Today's policy and then each finalist, on the fresh seeds and under the scenario's own limits. */
async function confirm(
  contest: Contest,
  finalists: readonly Candidate[],
  seeds: readonly number[],
): Promise<Confirmed[]> {
  const { loaded, layers, goals, toTrial, mark, rounds } = contest;
  const entries = [
    { loaded, overrides: {}, description: "today's policy" },
    ...finalists.map((each) => ({ ...each, description: layers.describe(each.policy) })),
  ].map((entry) => ({ ...entry, runs: [] as Run[], trials: [] as Run[] }));
  const jobs = entries.flatMap(({ loaded: scenario, runs, trials }) => {
    const trial = { ...scenario, scenario: toTrial(scenario.scenario) };
    return [
      ...seeds.map((seed) => ({ scenario, seed, into: runs })),
      ...seeds.slice(0, TRIAL_SEEDS).map((seed) => ({ scenario: trial, seed, into: trials })),
    ];
  });
  for (const attempt of await rounds.run(jobs)) {
    if ("run" in attempt) attempt.job.into.push(attempt.run);
    else if (attempt.job.scenario === loaded) throw attempt.refusal;
  }
  return entries
    .filter(({ runs }) => runs.length === seeds.length)
    .map(({ loaded: { scenario }, runs, trials, description, overrides }) => {
      const merit = meritOf(runs, goals, entries[0].runs);
      const errorTrial = judgeTrial(trials, mark);
      const { runs: _, ...summary } = summarise(runs);
      const { missedGoals } = merit;
      const confirmed = missedGoals.length === 0 && errorTrial.passed;
      return {
        runs,
        merit,
        policy: {
          description,
          overrides,
          unbounded: isUnbounded(scenario),
          bestAt: [],
          missedGoals,
          errorTrial,
          confirmed,
          ...summary,
        },
      };
    });
}

/** By the figures as reported, which are finer than the search's. Of equals, the first gets the title. */
function bestAt(entry: Confirmed, front: readonly Confirmed[]): string[] {
  const titles = TRADE_OFFS.filter(({ metric }) => {
    const judged = front.filter(
      ({ policy }) => policy.confirmed && policy.metrics[metric] !== null && !policy.lowerBounds.includes(metric),
    );
    return rankedBy(judged, ({ policy }) => [costSign(metric) * (policy.metrics[metric] as number)])[0] === entry;
  });
  return titles.map(({ best }) => best);
}

function isUnbounded(scenario: Scenario): boolean {
  return edgesOf(scenario)
    .flatMap(({ call }) => layersOf(call, []))
    .some(
      ({ layer }) => Math.min(layer.retry.attempts, layer.deadline) === Infinity && !layer.budget && !layer.breaker,
    );
}

function findingOf(today: Confirmed, best: Confirmed | undefined): TuneResult["finding"] {
  if (!best?.policy.confirmed) return today.policy.confirmed ? "keep" : "unmet";
  if (!today.policy.confirmed) return "improved";
  const [ours, theirs] = [summarise(best.runs), summarise(today.runs)];
  for (const metric of ["recovered", "effectiveDowntime", "successRate"]) {
    const [leader] = leaders([ours, theirs], metric);
    if (leader) return leader === ours ? "improved" : "keep";
  }
  return "keep";
}
