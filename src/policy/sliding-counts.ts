import type { Clock, Micros } from "../kernel/time.js";

const BUCKETS = 10;

/** For each slot, a few counters over the last stretch of time, which moves on a tenth at a time. */
export class SlidingCounts {
  /** A slot's cells lie together: its newest bucket's number, the totals, then each bucket's counters. */
  private readonly cells: Int32Array;
  private readonly stride: number;
  private readonly counters: number;
  private readonly bucketUs: number;
  private readonly clock: Clock;

  constructor(slots: number, counters: number, windowUs: Micros, clock: Clock) {
    this.stride = 1 + counters * (1 + BUCKETS);
    this.cells = new Int32Array(slots * this.stride);
    this.counters = counters;
    this.bucketUs = windowUs / BUCKETS;
    this.clock = clock;
  }

  add(slot: number, counter: number): void {
    const totals = this.advance(slot);
    this.cells[totals + counter]++;
    this.cells[totals + this.counters * (1 + (this.cells[totals - 1] % BUCKETS)) + counter]++;
  }

  total(slot: number, counter: number): number {
    return this.cells[this.advance(slot) + counter];
  }

  reset(slot: number): void {
    for (let cell = slot * this.stride + 1; cell < (slot + 1) * this.stride; cell++) this.cells[cell] = 0;
  }

  /** Drops the buckets that have left the window, and returns where the slot's totals start. */
  private advance(slot: number): number {
    const totals = slot * this.stride + 1;
    const bucket = (this.clock.nowUs / this.bucketUs) & 0x7fffffff;
    if (bucket !== this.cells[totals - 1]) this.dropOldBuckets(totals, bucket);
    return totals;
  }

  private dropOldBuckets(totals: number, bucket: number): void {
    const { cells, counters } = this;
    const newest = cells[totals - 1];
    const passed = bucket > newest ? Math.min(BUCKETS, bucket - newest) : BUCKETS;
    cells[totals - 1] = bucket;
    for (let step = 1; step <= passed; step++) {
      const expired = totals + counters * (1 + ((newest + step) % BUCKETS));
      for (let counter = 0; counter < counters; counter++) {
        cells[totals + counter] -= cells[expired + counter];
        cells[expired + counter] = 0;
      }
    }
  }
}
