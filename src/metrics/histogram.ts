import type { Micros } from "../kernel/time.js";

// A single-precision float's exponent and top seven fraction bits are a ready-made logarithmic bucket, 0.8% wide.
const asFloat = new Float32Array(1);
const asBits = new Int32Array(asFloat.buffer);
const DROPPED_BITS = 16;
const BUCKET_OF_ONE = 0x3f800000 >> DROPPED_BITS;
const BUCKETS = 43 << 7;

/** Times from 0 to 100 days in fixed memory, with quantiles good to 0.4%. */
export class Histogram {
  count = 0;
  sumUs = 0;
  minUs = Infinity;
  maxUs = -Infinity;
  private readonly counts = new Float64Array(BUCKETS);

  record(us: Micros): void {
    this.counts[bucketOf(us)]++;
    this.count++;
    this.sumUs += us;
    if (us < this.minUs) this.minUs = us;
    if (us > this.maxUs) this.maxUs = us;
  }

  /** Null when empty. */
  quantileUs(share: number): number | null {
    if (this.count === 0) return null;
    const rank = Math.max(1, Math.ceil(share * this.count - 1e-9));
    let bucket = bucketOf(this.minUs);
    for (let seen = this.counts[bucket]; seen < rank; seen += this.counts[bucket]) bucket++;
    asBits[0] = ((bucket + BUCKET_OF_ONE) << DROPPED_BITS) | (1 << (DROPPED_BITS - 1));
    return Math.min(this.maxUs, Math.max(this.minUs, Math.round(asFloat[0] - 1)));
  }

  /** Adds everything here to `total`, and starts again empty. */
  moveInto(total: Histogram): void {
    if (this.count === 0) return;
    for (let bucket = bucketOf(this.minUs), last = bucketOf(this.maxUs); bucket <= last; bucket++) {
      total.counts[bucket] += this.counts[bucket];
      this.counts[bucket] = 0;
    }
    total.count += this.count;
    total.sumUs += this.sumUs;
    total.minUs = Math.min(total.minUs, this.minUs);
    total.maxUs = Math.max(total.maxUs, this.maxUs);
    [this.count, this.sumUs, this.minUs, this.maxUs] = [0, 0, Infinity, -Infinity];
  }
}

function bucketOf(us: Micros): number {
  asFloat[0] = us + 1;
  return (asBits[0] >> DROPPED_BITS) - BUCKET_OF_ONE;
}
