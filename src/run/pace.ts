export const MOST_THREADS = 256;

/** Code runs several times slower until it is compiled, so earlier timings would overstate the work. */
const WARM_UP_MS = 200;
/** How quickly old timings fade while one long job runs. */
const FADE_MS = 40;
/** Starting a worker and compiling the engine again in it takes about half of this. */
const WORTH_A_WORKER_MS = 400;
const BATCH_MS = 60;
const MOST_IN_BATCH = 250;
const MEMORY = 0.9;

/** Times the work on this thread, to decide whether workers pay and how much to send one. No result depends on it. */
export class Pace {
  private spentMs = 0;
  /** Both fade, so that they follow a sweep from its cheap end to its dear one. */
  private recentMs = 0;
  private recentJobs = 0;

  /** `share` of one job took `ms`. */
  record(share: number, ms: number): void {
    this.spentMs += ms;
    const kept = MEMORY ** (share + ms / FADE_MS);
    this.recentMs = this.recentMs * kept + ms;
    this.recentJobs = this.recentJobs * kept + share;
  }

  workersPay(jobsLeft: number): boolean {
    return this.spentMs >= WARM_UP_MS && jobsLeft * this.msPerJob >= WORTH_A_WORKER_MS;
  }

  /** Batches shrink towards the end, so that all threads finish together. */
  batchSize(jobsLeft: number, threads: number): number {
    return Math.max(1, Math.floor(Math.min(BATCH_MS / this.msPerJob, MOST_IN_BATCH, jobsLeft / (2 * threads))));
  }

  private get msPerJob(): number {
    return this.recentJobs > 0 ? this.recentMs / this.recentJobs : Infinity;
  }
}
