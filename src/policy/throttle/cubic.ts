import { CANCELLED } from "../../fields/status.js";
import { type Clock, type Micros, SECOND } from "../../kernel/time.js";
import { defineThrottle } from "../strategy.js";
import { ROUNDING_SLACK } from "../token-buckets.js";

const BETA = 0.7;
const SCALE = 0.4;
const SMOOTHING = 0.8;
const LEAST_RATE = 0.5;
const EAGER_WAITERS = 8;
const MEASURE_US = SECOND / 2;

/** One client's limiter. Rates are a second. */
class SendRate {
  private limiting = false;
  private tokens = 0;
  private allowedRate = 0;
  private refilledAtUs = -1;
  private measuredRate = 0;
  private answers = 0;
  private measuredUntilUs: Micros;
  private rateAtThrottle = 0;
  /** When the curve is back at `rateAtThrottle`. */
  private plateauUs: Micros;
  private waitersForToken = 0;
  private readonly clock: Clock;

  constructor(clock: Clock) {
    this.clock = clock;
    this.measuredUntilUs = Math.floor(clock.nowUs / SECOND) * SECOND;
    this.plateauUs = clock.nowUs;
  }

  private get fillRate(): number {
    return Math.max(this.allowedRate, LEAST_RATE);
  }

  /** Takes a token, or says when to look again. */
  delayUs(random: () => number): Micros {
    if (!this.limiting) return 0;
    this.refill();
    if (this.tokens + ROUNDING_SLACK >= 1) {
      this.tokens--;
      this.waitersForToken = 0;
      return 0;
    }
    // In the SDK every waiter wakes for every token. Here only a few do, and the rest look again within a second.
    // That sends at the same rate with far fewer events, since the bucket holds a second of tokens.
    const untilTokenUs = Math.ceil(((1 - this.tokens) / this.fillRate) * SECOND);
    return ++this.waitersForToken <= EAGER_WAITERS ? untilTokenUs : untilTokenUs + Math.floor(SECOND * random());
  }

  answered(throttled: boolean): void {
    const { nowUs } = this.clock;
    this.measure();
    if (throttled) {
      this.rateAtThrottle = this.limiting ? Math.min(this.measuredRate, this.fillRate) : this.measuredRate;
      this.plateauUs = nowUs + Math.cbrt((this.rateAtThrottle * (1 - BETA)) / SCALE) * SECOND;
      this.limiting = true;
    }
    const seconds = (nowUs - this.plateauUs) / SECOND;
    const target = throttled ? BETA * this.rateAtThrottle : SCALE * seconds * seconds * seconds + this.rateAtThrottle;
    this.refill();
    this.allowedRate = Math.min(target, 2 * this.measuredRate);
    this.tokens = Math.min(this.tokens, Math.max(this.allowedRate, 1));
  }

  private refill(): void {
    const { nowUs } = this.clock;
    const gained = this.refilledAtUs < 0 ? 0 : ((nowUs - this.refilledAtUs) / SECOND) * this.fillRate;
    this.tokens = Math.min(Math.max(this.allowedRate, 1), this.tokens + gained);
    this.refilledAtUs = nowUs;
  }

  private measure(): void {
    const untilUs = Math.floor(this.clock.nowUs / MEASURE_US) * MEASURE_US;
    this.answers++;
    if (untilUs <= this.measuredUntilUs) return;
    const recentRate = (this.answers * SECOND) / (untilUs - this.measuredUntilUs);
    this.measuredRate = SMOOTHING * recentRate + (1 - SMOOTHING) * this.measuredRate;
    this.answers = 0;
    this.measuredUntilUs = untilUs;
  }
}

/**
 * The AWS SDKs' adaptive mode. From the first 429 on, attempts wait for a send token. Each 429 cuts the rate to 70%,
 * and it then grows along a cubic curve that levels off at the rate where it was throttled.
 */
export const cubicThrottle = defineThrottle({
  kind: "cubic",
  create(_, { slots, clock, random }) {
    const limiters = Array.from({ length: slots }, () => new SendRate(clock));
    return {
      delayUs: (slot) => limiters[slot].delayUs(random),
      attemptEnded(slot, { status }) {
        if (status !== CANCELLED) limiters[slot].answered(status === 429);
      },
    };
  },
});
