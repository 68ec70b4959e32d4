import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { InputError } from "../input/error.js";
import type { Run } from "../metrics/run.js";
import { jobsField, readOption } from "./options.js";
import { InternalError } from "./outcome.js";
import { MOST_THREADS } from "./pace.js";
import { labelOf } from "./result.js";
import { type Job, Schedule, type Slot } from "./schedule.js";

export type { Job };

export interface RunnerOptions {
  /** How many threads to use, this one included. If left out: every core, once the work is seen to be worth it. */
  readonly jobs?: number;
  /** Stops the work, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Counts in runs; `done` has a fraction while a long run is under way. */
  readonly onProgress?: (done: number, total: number) => void;
}

export type Attempted<J> = { readonly job: J; readonly run: Run } | { readonly job: J; readonly refusal: InputError };

/** Workers wait for their next batch, and Ctrl-C for its handler, until this thread pauses. */
const PAUSE_EVERY_MS = 3;
/** More would gain nothing, and each takes some 30 MB. */
const MOST_THREADS_A_CORE = 4;

/**
 * Runs `total` jobs and yields them in order, reading `jobs` only a bounded way ahead.
 * A run that reaches a limit is yielded as a refusal.
 */
export async function* tryJobs<J extends Job>(
  jobs: Iterable<J>,
  total: number,
  { jobs: threads, signal, onProgress }: RunnerOptions = {},
): AsyncGenerator<Attempted<J>> {
  const asked = readOption("jobs", jobsField, threads);
  const cores = availableParallelism();
  const count = Math.min(asked ?? cores, cores * MOST_THREADS_A_CORE, MOST_THREADS);
  const schedule = new Schedule(jobs, total, count, Boolean(asked));
  const stop = (): void => schedule.stop();
  signal?.addEventListener("abort", stop);
  try {
    for (let pauseAtMs = performance.now() + PAUSE_EVERY_MS; ; ) {
      signal?.throwIfAborted();
      const slot = schedule.takeFinished();
      if (slot) {
        yield attempted(slot);
        continue;
      }
      const worked = schedule.step();
      if (worked && performance.now() < pauseAtMs) continue;
      onProgress?.(schedule.progress, total);
      const pause = worked ? setImmediate() : schedule.nextBatch();
      if (!pause) return;
      await pause;
      pauseAtMs = performance.now() + PAUSE_EVERY_MS;
    }
  } finally {
    signal?.removeEventListener("abort", stop);
    stop();
  }
}

/** Like `tryJobs`, but a refusal is thrown. */
export async function* runJobs<J extends Job>(
  jobs: Iterable<J>,
  total: number,
  options?: RunnerOptions,
): AsyncGenerator<{ readonly job: J; readonly run: Run }> {
  for await (const attempt of tryJobs(jobs, total, options)) {
    if ("refusal" in attempt) throw attempt.refusal;
    yield attempt;
  }
}

function attempted<J extends Job>({ job, outcome }: Required<Slot<J>>): Attempted<J> {
  if ("run" in outcome) return { job, run: outcome.run };
  if ("bug" in outcome) throw new InternalError(labelOf(job.scenario), job.seed, outcome.bug);
  const which = `${labelOf(job.scenario)}, seed ${job.seed}`;
  if ("workerDied" in outcome) {
    const message = `a worker thread died on ${which} or soon after: ${outcome.workerDied}. --jobs 1 uses no workers`;
    throw InputError.at(job.scenario.file, message);
  }
  const { path, message } = outcome.refused;
  return { job, refusal: new InputError([job.scenario.located({ path, message: `${message} (${which})` })]) };
}
