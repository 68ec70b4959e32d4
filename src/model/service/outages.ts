import { defaulted, mapping, required, type ValueOf } from "../../fields/structure.js";
import { duration, orUnlimited, rate } from "../../fields/values.js";
import type { EventKind } from "../../kernel/event-queue.js";
import { NONE } from "../../kernel/rows.js";
import { SECOND } from "../../kernel/time.js";
import { highest } from "../../metrics/arithmetic.js";
import { TokenBuckets } from "../../policy/token-buckets.js";
import { notify } from "../engine/hooks.js";
import { type Outcome, PROCEED, statusOf } from "../engine/outcome.js";
import type { Service } from "../engine/service.js";

export const recoveryField = mapping({
  duration: required(duration, "The progress that it needs, gained at one second a second."),
  tolerance: defaulted(orUnlimited(rate), "0/s", "Arrivals that it absorbs without harm."),
  setback: defaulted(duration, "0s", "The progress that each arrival beyond those costs."),
});
type RecoverySpec = ValueOf<typeof recoveryField>;

const TOLERANCE_BUCKET_SECONDS = 0.1;

/** Which instances of a service are down, and their recovery, which load sets back. */
export class Outages {
  private readonly service: Service;
  private readonly recovery: RecoverySpec | undefined;

  /** What arrivals are told: PROCEED while up; else by the newest cause, or in recovery by a 503 with the last cause's Retry-After. */
  private readonly answer: Int32Array;
  /** NaN while it is up. */
  private readonly downSinceUs: Float64Array;
  private readonly downUs: Float64Array;
  /** Progress is the time since this, so a setback moves it later. */
  private readonly progressFromUs: Float64Array;
  private readonly timer: Int32Array;
  private readonly tolerance: TokenBuckets;
  private readonly earliestRecovery: EventKind;
  /** The instances that are down, each with the answers of its causes. */
  private readonly down = new Map<number, Outcome[]>();

  constructor(service: Service) {
    const { world, instanceSlots: slots } = service;
    this.service = service;
    this.recovery = service.spec.recovery ?? undefined;

    this.answer = new Int32Array(slots);
    this.downSinceUs = new Float64Array(slots).fill(Number.NaN);
    this.downUs = new Float64Array(slots);
    this.progressFromUs = new Float64Array(slots);
    this.timer = new Int32Array(slots).fill(NONE);
    const perSecond = Math.min(this.recovery?.tolerance ?? 0, Number.MAX_SAFE_INTEGER);
    // A bucket too small for one arrival would tolerate none.
    const bucket = perSecond === 0 ? 0 : Math.max(1, perSecond * TOLERANCE_BUCKET_SECONDS);
    this.tolerance = new TokenBuckets(slots, bucket, perSecond, world.queue);
    this.earliestRecovery = world.queue.on(service.path, (instance) => this.awaitRecovery(instance));

    service.arrivalScreens.unshift({ tally: service.rejections.named("down"), check: (_, i) => this.meet(i) });
    service.paces.push((instance) => (this.down.has(instance) ? 0 : 1));
    world.recoveryDeficits.push(() => {
      let deficit = 0;
      for (const instance of this.down.keys()) deficit += 1 - this.progress(instance) + Number.EPSILON;
      return deficit;
    });
    const prefix = service.path.join(".");
    if (this.recovery) {
      world.series.point(`${prefix}.recoveryProgress`, () => {
        let least = 1;
        for (const instance of this.down.keys()) least = Math.min(least, this.progress(instance));
        return least;
      });
    }
    world.reporters.push(({ metrics, lowerBounds }) => {
      const totals = this.downUs.map((us, instance) => us + (world.queue.nowUs - this.downSinceUs[instance] || 0));
      metrics[`${prefix}.downtime`] = (highest(totals) as number) / SECOND;
      if (this.down.size > 0) lowerBounds.push(`${prefix}.downtime`);
    });
  }

  /** New arrivals get `answer` until every `begin` has had its `end`. */
  begin(instance: number, answer: Outcome): void {
    const { queue } = this.service.world;
    this.service.world.lastFallAtUs = queue.nowUs;

    this.answer[instance] = answer;
    if (!this.down.has(instance)) this.downSinceUs[instance] = queue.nowUs;
    this.down.set(instance, [...(this.down.get(instance) ?? []), answer]);
    if (this.timer[instance] !== NONE) queue.cancel(this.timer[instance]);
    this.timer[instance] = NONE;
  }

  end(instance: number, answer: Outcome): void {
    const causes = this.down.get(instance) as Outcome[];
    causes.splice(causes.indexOf(answer), 1);
    this.answer[instance] = causes.at(-1) ?? answer - statusOf(answer) + 503;
    if (causes.length > 0) return;
    this.progressFromUs[instance] = this.service.world.queue.nowUs;
    this.tolerance.add(instance, Infinity);
    this.awaitRecovery(instance);
  }

  private progress(instance: number): number {
    if (this.timer[instance] === NONE || !this.recovery) return 0;
    return Math.min(1, (this.service.world.queue.nowUs - this.progressFromUs[instance]) / this.recovery.duration);
  }

  private meet(instance: number): Outcome {
    if (this.timer[instance] === NONE) return this.answer[instance];
    const { queue } = this.service.world;
    const { duration, setback } = this.recovery as RecoverySpec;
    // An arrival at the very instant of recovery may come before the timer.
    if (queue.nowUs >= this.progressFromUs[instance] + duration) return PROCEED;
    if (!this.tolerance.take(instance)) {
      this.progressFromUs[instance] = Math.min(queue.nowUs, this.progressFromUs[instance] + setback);
    }
    return this.answer[instance];
  }

  /** Setbacks do not touch the timer: when it fires too early, it is set again. */
  private awaitRecovery(instance: number): void {
    const { queue } = this.service.world;
    const remainingUs = this.progressFromUs[instance] + (this.recovery?.duration ?? 0) - queue.nowUs;
    if (remainingUs > 0) {
      this.timer[instance] = queue.after(remainingUs, this.earliestRecovery, instance);
      return;
    }
    this.timer[instance] = NONE;
    this.downUs[instance] += queue.nowUs - this.downSinceUs[instance];
    this.downSinceUs[instance] = Number.NaN;
    this.down.delete(instance);
    this.answer[instance] = PROCEED;
    notify(this.service.cameUp, instance);
    notify(this.service.world.instanceRecovered, 0);
  }
}
