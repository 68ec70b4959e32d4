import { beyondChance } from "../../metrics/chance.js";
import type { Ending } from "../../metrics/run.js";
import { growthOf } from "../../metrics/series.js";
import { Users } from "../client/users.js";
import { CALLING, LOST, QUEUED, WORKING } from "../engine/tables.js";
import type { World } from "../engine/world.js";
import { lastFaultEnd } from "../faults/schedule.js";

const LEAST_FALL = 0.01;

/** Says why a run that ends down is down, from the last two thirds of the time since its last fault. */
export class Trend {
  private readonly world: World;
  private readonly faultsEndUs: number;
  private readonly thirds = [0, 1, 2].map(() => ({ seconds: 0, backlog: 0, deficit: 0, good: 0, bad: 0, attempts: 0 }));

  constructor(world: World) {
    const { duration } = world.scenario;
    this.world = world;
    this.faultsEndUs = lastFaultEnd(world.scenario) ?? 0;
    const users = world.part(Users);
    const [newGood, newBad] = [growthOf(() => users.endedGood), growthOf(() => users.endedBad)];
    const newAttempts = growthOf(() => world.sites.reduce((total, site) => total + site.attemptCount, 0));
    world.secondEnded.push(() => {
      const [good, bad, attempts] = [newGood(), newBad(), newAttempts()];
      const sinceUs = world.queue.nowUs - this.faultsEndUs;
      if (sinceUs <= 0) return;
      const third = this.thirds[Math.ceil((3 * sinceUs) / (duration - this.faultsEndUs)) - 1];
      third.seconds++;
      third.good += good;
      third.bad += bad;
      third.attempts += attempts;
      third.backlog += world.requests.inUse;
      third.deficit += this.world.recoveryDeficit();
    });
  }

  /** Whether anything is still wrong, whatever users have seen of it. */
  get troubled(): boolean {
    return this.faultActive || this.world.recoveryDeficit() > 0;
  }

  get ending(): Ending {
    if (this.faultActive) return "fault-active";
    const { lastFallAtUs, scenario } = this.world;
    // Instances that keep crashing rise and fall by turns, which is no trend.
    if (lastFallAtUs > (2 * this.faultsEndUs + scenario.duration) / 3) return "stuck";
    const [, earlier, later] = this.thirds;
    const measure = this.world.recoveryDeficit() > 0 ? "deficit" : "backlog";
    const before = earlier[measure] / earlier.seconds;
    // A backlog wanders by about its square root with no trend at all.
    const noise = measure === "backlog" ? 2 * Math.sqrt(before) : 0;
    const shrinking = later[measure] / later.seconds < before * (1 - LEAST_FALL) - noise;
    const successBefore = earlier.good / (earlier.good + earlier.bad);
    const healing = beyondChance(later.good, later.good + later.bad, Math.min(1, successBefore + LEAST_FALL));
    const anyUsers = this.world.requests.inUse + later.bad > 0;
    return shrinking || healing || (anyUsers && later.attempts === 0 && this.servicesIdle()) ? "draining" : "stuck";
  }

  /** With nothing at any service, users are only waiting out a backoff, a breaker or their own patience. */
  private servicesIdle(): boolean {
    const { phase } = this.world.requests;
    return ![LOST, QUEUED, WORKING, CALLING].some((atService) => phase.includes(atService));
  }

  private get faultActive(): boolean {
    return this.faultsEndUs >= this.world.scenario.duration;
  }
}
