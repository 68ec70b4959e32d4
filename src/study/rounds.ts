import { type Attempted, type Job, type RunnerOptions, tryJobs } from "../run/runner.js";

/** Runs the rounds of a search, each of which depends on the last, under one count of progress. */
export class Rounds {
  /** Runs made so far. */
  runs = 0;
  private readonly options: RunnerOptions;
  private readonly expectedRuns: number;

  constructor(options: RunnerOptions, expectedRuns: number) {
    this.options = options;
    this.expectedRuns = expectedRuns;
  }

  async run<J extends Job>(jobs: readonly J[]): Promise<Attempted<J>[]> {
    const { runs, options } = this;
    const total = Math.max(this.expectedRuns, runs + jobs.length);
    const onProgress = (done: number): void => options.onProgress?.(runs + done, total);
    const attempts: Attempted<J>[] = [];
    for await (const attempt of tryJobs(jobs, jobs.length, { ...options, onProgress })) attempts.push(attempt);
    this.runs += jobs.length;
    return attempts;
  }
}
