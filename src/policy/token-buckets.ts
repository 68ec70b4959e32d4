import { type Clock, SECOND } from "../kernel/time.js";

/** Ten deposits of 0.1 add up to a little under 1, and should still buy something that costs 1. */
export const ROUNDING_SLACK = 1e-9;

/** One bucket for each slot. They start full, and time refills them. */
export class TokenBuckets {
  private readonly tokens: Float64Array;
  private readonly refilledAtUs: Float64Array;
  private readonly size: number;
  private readonly perUs: number;
  private readonly clock: Clock;

  constructor(slots: number, size: number, perSecond: number, clock: Clock) {
    this.tokens = new Float64Array(slots).fill(size);
    this.refilledAtUs = new Float64Array(slots);
    this.size = size;
    this.perUs = perSecond / SECOND;
    this.clock = clock;
  }

  /** Puts tokens in, or with a negative amount takes them out. */
  add(slot: number, amount: number): void {
    const refill = (this.clock.nowUs - this.refilledAtUs[slot]) * this.perUs;
    this.refilledAtUs[slot] = this.clock.nowUs;
    this.tokens[slot] = Math.min(this.size, Math.min(this.size, this.tokens[slot] + refill) + amount);
  }

  holds(slot: number, amount: number): boolean {
    this.add(slot, 0);
    return this.tokens[slot] + ROUNDING_SLACK >= amount;
  }

  /** Takes as many whole tokens as there are, up to `wanted`, and says how many. */
  takeUpTo(slot: number, wanted: number): number {
    this.add(slot, 0);
    const taken = Math.min(wanted, Math.floor(this.tokens[slot] + ROUNDING_SLACK)) | 0;
    this.tokens[slot] -= taken;
    return taken;
  }

  take(slot: number): boolean {
    return this.takeUpTo(slot, 1) === 1;
  }
}
