import { setMaxListeners } from "node:events";
import { Simulation } from "../model/simulation.js";
import type { LoadedScenario } from "../scenario/load.js";
import { type Outcome, outcomeOfError } from "./outcome.js";
import { Pace } from "./pace.js";

export interface Job {
  readonly scenario: LoadedScenario;
  readonly seed: number;
  /** Whether to record time series. */
  readonly timeline?: boolean;
}

export interface Slot<J extends Job> {
  readonly job: J;
  outcome?: Outcome;
}

const EVENTS_PER_STEP = 20_000;
/** How far each thread may run ahead of the oldest unfinished job. It bounds the memory that results take. */
const MOST_AHEAD_EACH = 1000;

/** Shares jobs between this thread and workers, and gives them back in order. */
export class Schedule<J extends Job> {
  private readonly source: Iterator<J>;
  private readonly total: number;
  private readonly threads: number;
  private readonly pace = new Pace();
  private readonly stopping = new AbortController();
  /** Taken from the source and not yet given back. */
  private readonly slots: Slot<J>[] = [];
  /** Those of them that no thread has. */
  private readonly unclaimed: Slot<J>[] = [];
  private readonly batches = new Set<Promise<void>>();
  private local: { slot: Slot<J>; simulation?: Simulation; share: number } | undefined;
  private useWorkers: boolean;
  private claimed = 0;
  private finished = 0;

  constructor(jobs: Iterable<J>, total: number, threads: number, workersAtOnce: boolean) {
    this.source = jobs[Symbol.iterator]();
    this.total = total;
    this.threads = threads;
    this.useWorkers = workersAtOnce;
    setMaxListeners(0, this.stopping.signal);
  }

  /** In jobs, with the part that is done of this thread's own. */
  get progress(): number {
    return this.finished + (this.local?.share ?? 0);
  }

  takeFinished(): Required<Slot<J>> | undefined {
    return this.slots[0]?.outcome ? (this.slots.shift() as Required<Slot<J>>) : undefined;
  }

  /** Keeps the workers busy and does a few milliseconds of work. False if this thread has nothing to do. */
  step(): boolean {
    const slot = this.local ? undefined : this.claim(() => true);
    if (slot) this.local = { slot, share: 0 };
    this.feedWorkers();
    if (!this.local) return false;
    this.advance(this.local);
    return true;
  }

  /** Settles when a worker answers or the schedule stops; undefined if no worker has a batch. */
  nextBatch(): Promise<void> | undefined {
    return this.batches.size > 0 ? Promise.race(this.batches) : undefined;
  }

  stop(): void {
    if (this.batches.size > 0) this.stopping.abort();
  }

  private claim(suits: (job: J) => boolean): Slot<J> | undefined {
    if (this.unclaimed.length === 0 && this.slots.length < MOST_AHEAD_EACH * this.threads) {
      const next = this.source.next();
      if (next.done) return undefined;
      const slot = { job: next.value };
      this.slots.push(slot);
      this.unclaimed.push(slot);
    }
    if (this.unclaimed.length === 0 || !suits(this.unclaimed[0].job)) return undefined;
    this.claimed++;
    return this.unclaimed.shift();
  }

  private advance(local: NonNullable<typeof this.local>): void {
    const { scenario, seed, timeline } = local.slot.job;
    const [startedMs, shareBefore] = [performance.now(), local.share];
    try {
      local.simulation ??= new Simulation(scenario.scenario, { seed, timeline, strategies: scenario.strategies });
      local.share = local.simulation.advance(EVENTS_PER_STEP);
      if (local.share === 1) local.slot.outcome = { run: local.simulation.finish() };
    } catch (error) {
      local.slot.outcome = outcomeOfError(error);
    }
    this.pace.record(local.share - shareBefore, performance.now() - startedMs);
    if (!local.slot.outcome) return;
    this.finished++;
    this.local = undefined;
  }

  private feedWorkers(): void {
    while (this.batches.size < this.threads - 1) {
      const jobsLeft = this.total - this.claimed;
      this.useWorkers ||= this.pace.workersPay(jobsLeft);
      if (!this.useWorkers) return;
      const batch: Slot<J>[] = [];
      for (let room = this.pace.batchSize(jobsLeft, this.threads); room > 0; room--) {
        const slot = this.claim(({ scenario }) => scenario.pluginFiles !== null);
        if (!slot) break;
        batch.push(slot);
      }
      if (batch.length === 0) return;
      const answered: Promise<void> = this.send(batch).then(() => void this.batches.delete(answered));
      this.batches.add(answered);
    }
  }

  private async send(batch: readonly Slot<J>[]): Promise<void> {
    const tasks = batch.map(({ job: { scenario, seed, timeline = false } }) => ({
      scenario: scenario.scenario,
      pluginFiles: scenario.pluginFiles as readonly string[],
      seed,
      timeline,
    }));
    const outcomes = await import("./pool.js")
      .then(({ runOnWorker }) => runOnWorker(tasks, this.stopping.signal))
      .catch((error: Error): Outcome[] => [{ workerDied: error.message }]);
    for (const [index, outcome] of outcomes.entries()) batch[index].outcome = outcome;
    this.finished += outcomes.length;
    this.claimed -= batch.length - outcomes.length;
    this.unclaimed.unshift(...batch.slice(outcomes.length));
  }
}
