import type { Clock } from "../../kernel/time.js";

/** How many requests would have reached a point in the call graph so far if nothing had failed. */
export class Demand {
  /** What starts here, or how far chance has strayed here from the expected share. */
  own = 0;
  private readonly inflows: { from: Demand; factor: number }[] = [];
  private readonly clock: Clock;
  private summedAtUs = -1;
  private sum = 0;

  constructor(clock: Clock) {
    this.clock = clock;
  }

  receive(from: Demand, factor: number): void {
    this.inflows.push({ from, factor });
  }

  scaled(factor: number): Demand {
    const scaled = new Demand(this.clock);
    scaled.receive(this, factor);
    return scaled;
  }

  /** For use between events only: the sum is kept for the instant, so that shared dependencies are walked once. */
  total(): number {
    if (this.summedAtUs !== this.clock.nowUs) {
      this.summedAtUs = this.clock.nowUs;
      this.sum = this.own;
      for (const { from, factor } of this.inflows) this.sum += factor * from.total();
    }
    return this.sum;
  }
}
