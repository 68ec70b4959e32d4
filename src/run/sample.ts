import type { LocatedProblem } from "../input/error.js";
import type { Run, Timeline } from "../metrics/run.js";
import type { LoadedScenario } from "../scenario/load.js";
import { type Band, bandsOf, overallSeries, SEEDS_IN_BANDS } from "./bands.js";
import { KeptValues } from "./kept-values.js";
import { describeScenario, type ScenarioInfo, warningsOf } from "./result.js";
import { type Job, type RunnerOptions, runJobs } from "./runner.js";
import { type Summary, summarise, withoutTimeline } from "./summary.js";

/** One scenario over its seeds, with its curves. */
export interface Sample extends Summary {
  readonly scenario: ScenarioInfo;
  readonly warnings: readonly LocatedProblem[];
  /** Of the first seed. */
  readonly timeline: Timeline;
  /** The whole system's series across the first 20 seeds; empty with one seed. */
  readonly bands: Readonly<Record<string, Band>>;
}

/** Runs each scenario on the same seeds, so that they all meet the same arrivals. */
export async function sampleEach(
  scenarios: readonly LoadedScenario[],
  seeds: readonly number[],
  options: RunnerOptions,
): Promise<Sample[]> {
  function* jobs(): Generator<Job> {
    for (const scenario of scenarios) {
      for (const [index, seed] of seeds.entries()) yield { scenario, seed, timeline: index < SEEDS_IN_BANDS };
    }
  }
  const samples: Sample[] = [];
  const kept = new KeptValues();
  let runs: Run[] = [];
  let overall: ReturnType<typeof overallSeries>[] = [];
  for await (const { job, run } of runJobs(jobs(), scenarios.length * seeds.length, options)) {
    if (runs.length === 0) kept.reserve(job.scenario, run, seeds.length);
    if (run.timeline && seeds.length > 1) overall.push(overallSeries(run.timeline));
    runs.push(runs.length === 0 ? run : withoutTimeline(run));
    if (runs.length < seeds.length) continue;
    samples.push({
      scenario: describeScenario(job.scenario),
      ...summarise(runs),
      warnings: warningsOf(job.scenario, runs),
      timeline: runs[0].timeline as Timeline,
      bands: overall.length > 0 ? bandsOf(overall) : {},
    });
    [runs, overall] = [[], []];
  }
  return samples;
}
