import { collecting, InputError, type LocatedProblem } from "../input/error.js";
import type { Run } from "../metrics/run.js";
import { judgeSeeds, type SeedVerdict, type Verdict } from "../scenario/expectation.js";
import type { LoadedScenario, LocatedExpectation } from "../scenario/load.js";
import { KeptValues } from "./kept-values.js";
import { replayCommand } from "./replay.js";
import { describeScenario, type ScenarioInfo, type Stamp, stamp, warningsOf } from "./result.js";
import { type RunnerOptions, tryJobs } from "./runner.js";
import { SEEDS_TO_JUDGE, type SeedOptions, seedsFor } from "./seeds.js";
import { type Summary, summarise } from "./summary.js";

export interface CheckOptions extends SeedOptions, RunnerOptions {
  /** Accepts a scenario with no `expect` lines, since a baseline will judge it. */
  readonly forBaseline?: boolean;
}

export interface CheckedExpectation extends LocatedExpectation, Verdict {
  /** If it does not hold: the seed that missed by most, and the command that runs that seed again. */
  readonly failure: (SeedVerdict & { readonly replay: string }) | null;
}

/** One scenario, or one variant of it. */
export interface CheckedCase extends Summary {
  readonly label: string;
  /** False if an expectation failed or a limit was reached. */
  readonly passed: boolean;
  readonly scenario: ScenarioInfo;
  /** The limit that a run reached. The case then has no runs, and no expectation was judged. */
  readonly refusal: LocatedProblem | null;
  readonly warnings: readonly LocatedProblem[];
  readonly expectations: readonly CheckedExpectation[];
}

export interface CheckResult extends Stamp<"check"> {
  /** Whether something was judged and every case passed. */
  readonly passed: boolean;
  readonly cases: readonly CheckedCase[];
}

/** All that judging asks of a scenario. */
export interface CaseFacts extends Pick<LoadedScenario, "expectations" | "warnings" | "located"> {
  readonly scenario: ScenarioInfo;
  /** The command that runs one seed again. */
  replay(seed: number): string;
}

export const NOTHING_TO_CHECK = 'there is nothing to check. Add an expect list, with lines such as "recovered == 1"';

export function factsOf(loaded: LoadedScenario): CaseFacts {
  const { expectations, warnings, located } = loaded;
  const replay = (seed: number): string => replayCommand(loaded, seed);
  return { scenario: describeScenario(loaded), expectations, warnings, located, replay };
}

/** Each scenario with its variants, or alone if it is a variant. A file that expects nothing is bad input. */
export function checkCases(scenarios: readonly LoadedScenario[], forBaseline = false): LoadedScenario[] {
  if (scenarios.length === 0) throw InputError.at("check", "there is no scenario to check");
  const problems: LocatedProblem[] = [];
  const cases = scenarios.flatMap((loaded) => {
    const own = collecting(problems, () => (loaded.variant === undefined ? loaded.everyVariant() : [loaded]));
    if (!forBaseline && own?.every(({ expectations }) => expectations.length === 0)) {
      problems.push({ ...loaded.locate(["expect"]), path: [], message: NOTHING_TO_CHECK });
    }
    return own ?? [];
  });
  if (problems.length > 0) throw new InputError(problems);
  return cases;
}

function judge(facts: CaseFacts, expectation: LocatedExpectation, runs: readonly Run[]): CheckedExpectation {
  const verdict = judgeSeeds(expectation, runs);
  const miss = ({ actual }: SeedVerdict): number => (actual === null ? -1 : Math.abs(actual - expectation.limit));
  const [worst] = verdict.seeds.filter(({ holds }) => !holds).sort((a, b) => miss(b) - miss(a));
  const failure = verdict.holds || !worst ? null : { ...worst, replay: facts.replay(worst.seed) };
  return { ...expectation, ...verdict, failure };
}

/** Holds a case's runs, wherever they were made, to its expectations. */
export function judgeCase(facts: CaseFacts, runs: readonly Run[], refusal: LocatedProblem | null = null): CheckedCase {
  const judged = refusal ? [] : runs;
  const expectations = refusal ? [] : facts.expectations.map((expectation) => judge(facts, expectation, runs));
  return {
    label: facts.scenario.label,
    passed: !refusal && expectations.every(({ holds }) => holds),
    scenario: facts.scenario,
    refusal,
    expectations,
    warnings: warningsOf(facts, judged),
    ...summarise(judged),
  };
}

export function checkResult(cases: readonly CheckedCase[]): CheckResult {
  const judgedAny = cases.some(({ expectations }) => expectations.length > 0);
  return { ...stamp("check"), passed: judgedAny && cases.every(({ passed }) => passed), cases };
}

/** Runs what `checkCases` gave. A case that reaches a limit stops there, and the others go on. */
export async function runCases(cases: readonly LoadedScenario[], options: CheckOptions = {}): Promise<CheckResult> {
  const plans = cases.map((scenario) => ({
    scenario,
    seeds: seedsFor(scenario, options, SEEDS_TO_JUDGE),
    runs: [] as Run[],
    refusal: null as LocatedProblem | null,
  }));
  function* jobs(): Generator<{ scenario: LoadedScenario; seed: number; plan: (typeof plans)[number] }> {
    for (const plan of plans)
      for (const seed of plan.seeds) if (!plan.refusal) yield { scenario: plan.scenario, seed, plan };
  }
  const total = plans.reduce((count, { seeds }) => count + seeds.length, 0);
  const kept = new KeptValues();
  for await (const attempt of tryJobs(jobs(), total, options)) {
    const { scenario, plan } = attempt.job;
    if ("refusal" in attempt) plan.refusal ??= attempt.refusal.problems[0];
    else if (plan.runs.push(attempt.run) === 1) kept.reserve(scenario, attempt.run, plan.seeds.length);
  }
  return checkResult(plans.map(({ scenario, runs, refusal }) => judgeCase(factsOf(scenario), runs, refusal)));
}

/** Runs each scenario and its variants, on ten seeds unless told otherwise, and holds them to their `expect` lines. */
export async function check(
  scenarios: LoadedScenario | readonly LoadedScenario[],
  options: CheckOptions = {},
): Promise<CheckResult> {
  return runCases(checkCases([scenarios].flat(), options.forBaseline), options);
}
