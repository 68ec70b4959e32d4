import type { Micros } from "./time.js";

const BATCH = 32;

/**
 * Draws times in batches. Whatever the distribution, the hot path then only reads an array, and no fraction is boxed
 * on its way out of a function.
 */
export class Sampler {
  private readonly batchUs = new Float64Array(BATCH);
  private used = BATCH;
  private readonly fill: (batchUs: Float64Array) => void;
  /** -1 unless every draw is the same. */
  private readonly fixedUs: Micros;

  constructor(source: Micros | ((batchUs: Float64Array) => void)) {
    this.fill = typeof source === "number" ? (batchUs) => void batchUs.fill(source) : source;
    this.fixedUs = typeof source === "number" ? wholeUs(source) : -1;
  }

  /** The next draw, not rounded. */
  nextExactUs(): number {
    if (this.used === BATCH) {
      this.fill(this.batchUs);
      this.used = 0;
    }
    return this.batchUs[this.used++];
  }

  nextUs(): Micros {
    return this.fixedUs >= 0 ? this.fixedUs : wholeUs(this.nextExactUs());
  }
}

/** Rounds a time that is not negative. Times under 35 minutes come back as small integers, which are never boxed. */
export function wholeUs(exactUs: number): Micros {
  return exactUs < 0x7fffffff ? (exactUs + 0.5) | 0 : Math.round(exactUs);
}
