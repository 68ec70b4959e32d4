import type { Metrics } from "../../metrics/run.js";
import { RELEASE } from "../../run/release.js";
import { type Attempted, type Job, tryJobs } from "../../run/runner.js";
import { fingerprint, substanceOf } from "../fingerprint.js";
import { runsOfShard, type ShardPlace, WHOLE } from "../shard/place.js";
import { Journal } from "./journal.js";
import { patched } from "./patch.js";
import type { SweepOptions, SweepPlan } from "./plan.js";
import type { RunRecord } from "./result.js";
import { keptMetrics } from "./tally.js";

const NONE: readonly string[] = [];

export function fingerprintOfSweep({ loaded, outline: { scenario: _, ...outline }, patches }: SweepPlan): string {
  return fingerprint([RELEASE, substanceOf(loaded), outline], patches);
}

function recordOf(attempt: Attempted<Job>, metricNames: readonly string[]): RunRecord {
  if ("refusal" in attempt) {
    const [{ path, message }] = attempt.refusal.problems;
    return { seed: attempt.job.seed, refusal: [path.join("."), message].filter(Boolean).join(": ") };
  }
  const { seed, ending, warnings, ...run } = attempt.run;
  const metrics: Metrics = {};
  for (const name of metricNames) metrics[name] = run.metrics[name] ?? null;
  const lowerBounds = run.lowerBounds.length === 0 ? NONE : run.lowerBounds.filter((name) => name in metrics);
  const kept = { seed, ending, metrics, lowerBounds };
  if (warnings.length === 0) return kept;
  return { ...kept, warnings: warnings.map(({ path, message }) => `${path.join(".")}: ${message}`) };
}

/** The runs of a sweep or of one shard of it, in order: all seeds of the first point, then of the next. */
export async function runSweep(
  plan: SweepPlan,
  options: SweepOptions,
  shard: ShardPlace = WHOLE,
): Promise<RunRecord[]> {
  const { loaded, outline, patches } = plan;
  const { seeds } = outline;
  const metricNames = keptMetrics(outline);
  const own = runsOfShard(patches.length * seeds.length, shard);
  const journal =
    options.resumeIn === undefined
      ? undefined
      : new Journal(options.resumeIn, fingerprint([fingerprintOfSweep(plan), shard]), options.onNote);
  const records = own.map((_, place) => journal?.found.get(place));
  const done = records.filter(Boolean).length;

  function* jobs(): Generator<Job & { place: number }> {
    const common = { ...loaded };
    let last = { point: -1, scenario: loaded };
    for (const [place, run] of own.entries()) {
      if (records[place]) continue;
      const point = Math.floor(run / seeds.length);
      if (point !== last.point)
        last = { point, scenario: { ...common, scenario: patched(loaded.scenario, patches[point]) } };
      yield { scenario: last.scenario, seed: seeds[run % seeds.length], place };
    }
  }

  const onProgress = (more: number): void => options.onProgress?.(done + more, own.length);
  try {
    for await (const attempt of tryJobs(jobs(), own.length - done, { ...options, onProgress })) {
      const record = recordOf(attempt, metricNames);
      records[attempt.job.place] = record;
      journal?.add(attempt.job.place, record);
    }
  } catch (error) {
    journal?.keep();
    throw error;
  }
  journal?.remove();
  return records as RunRecord[];
}
