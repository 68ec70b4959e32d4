import type { Path } from "../../kernel/problem.js";
import { newLinks, RowLists } from "../../kernel/row-lists.js";
import { NONE } from "../../kernel/rows.js";
import { type Micros, SECOND } from "../../kernel/time.js";
import type { World } from "../engine/world.js";
import { lastFaultEnd } from "../faults/schedule.js";
import type { MessageId } from "./delivery.js";

/** A queue's unfinished messages, oldest first: their number, their age, their retention and the time to drain them. */
export class Backlog {
  private readonly world: World;
  private readonly byAge: RowLists;
  private readonly ready: () => number;
  private peak = 0;
  private oldestAgeUs = 0;
  /** The end of the last fault or recovery or, where no fault ends within the run, the time of the peak. */
  private drainFromUs = 0;
  private readonly drainsFromPeak: boolean;
  private drainedAtUs = Infinity;
  private readonly watchRetention: () => void;

  constructor(
    world: World,
    path: Path,
    retentionUs: Micros,
    ready: () => number,
    expire: (message: MessageId) => void,
  ) {
    const { queue, scenario } = world;
    this.world = world;
    this.byAge = new RowLists(world.requests.attach(newLinks()), 1);
    this.ready = ready;
    const faultsEndUs = lastFaultEnd(scenario) ?? Infinity;
    this.drainsFromPeak = faultsEndUs >= scenario.duration;
    if (!this.drainsFromPeak) {
      this.drainFromUs = faultsEndUs;
      queue.at(this.drainFromUs, path, () => this.noteIfDrained());
      world.instanceRecovered.push(() => {
        [this.drainFromUs, this.drainedAtUs] = [Math.max(this.drainFromUs, queue.nowUs), Infinity];
        this.noteIfDrained();
      });
    }

    // One timer serves all: it is set for the oldest message, and set again if that has gone.
    let watching = false;
    const expiry = queue.on(path, () => {
      while (this.size > 0 && this.ageUs() >= retentionUs) expire(this.byAge.first[0]);
      watching = false;
      this.watchRetention();
    });
    this.watchRetention = () => {
      if (watching || this.size === 0) return;
      watching = true;
      queue.after(retentionUs - this.ageUs(), expiry, 0);
    };
    this.report(path.join("."));
  }

  get size(): number {
    return this.byAge.total;
  }

  add(message: MessageId): void {
    this.byAge.push(0, message);
    if (this.size === 1) this.watchRetention();
    if (this.size <= this.peak) return;
    this.peak = this.size;
    if (this.drainsFromPeak) [this.drainFromUs, this.drainedAtUs] = [this.world.queue.nowUs, Infinity];
  }

  remove(message: MessageId): void {
    this.oldestAgeUs = Math.max(this.oldestAgeUs, this.ageUs());
    this.byAge.remove(0, message);
    if (this.drainedAtUs === Infinity) this.noteIfDrained();
  }

  /** Of the oldest message; 0 if there is none. */
  private ageUs(): Micros {
    const oldest = this.byAge.first[0];
    return oldest === NONE ? 0 : this.world.queue.nowUs - this.world.requests.startedAtUs[oldest];
  }

  /** Drained: all that was there is gone, and nothing newer waits for a consumer. */
  private noteIfDrained(): void {
    const { nowUs } = this.world.queue;
    if (nowUs < this.drainFromUs || this.drainedAtUs < Infinity) return;
    if (this.size === 0 || (nowUs - this.ageUs() > this.drainFromUs && this.ready() === 0)) this.drainedAtUs = nowUs;
  }

  private report(prefix: string): void {
    const { series, reporters, queue } = this.world;
    series.level(`${prefix}.backlog`, () => this.size);
    series.level(`${prefix}.oldestAge`, () => this.ageUs() / SECOND);
    reporters.push(({ metrics, lowerBounds }) => {
      // While an instance is still recovering, the drain has yet to begin.
      const recovering = !this.drainsFromPeak && this.world.recoveryDeficit() > 0;
      if (recovering) [this.drainFromUs, this.drainedAtUs] = [queue.nowUs, Infinity];
      metrics[`${prefix}.backlog`] = this.size;
      metrics[`${prefix}.peakBacklog`] = this.peak;
      metrics[`${prefix}.oldestAge`] = Math.max(this.oldestAgeUs, this.ageUs()) / SECOND;
      metrics[`${prefix}.drainTime`] =
        this.peak === 0 ? null : (Math.min(this.drainedAtUs, queue.nowUs) - this.drainFromUs) / SECOND;
      if (this.peak > 0 && this.drainedAtUs === Infinity) lowerBounds.push(`${prefix}.drainTime`);
      if (this.ageUs() > this.oldestAgeUs) lowerBounds.push(`${prefix}.oldestAge`);
    });
  }
}
