import { sum } from "../../metrics/arithmetic.js";
import type { Ending } from "../../metrics/run.js";
import type { World } from "../engine/world.js";
import { endOf } from "../faults/schedule.js";

const LEAST_FALL = 0.01;

/** Says why a run that ends down is down, from the last two thirds of the time since its last fault. */
export class Trend {
  private readonly world: World;
  private readonly faultsEndUs: number;
  private readonly thirds = [0, 1, 2].map(() => ({ seconds: 0, backlog: 0, deficit: 0 }));

  constructor(world: World) {
    const { faults, duration } = world.scenario;
    this.world = world;
    this.faultsEndUs = Math.max(0, ...faults.filter(({ at }) => at < duration).map(endOf));
    world.secondEnded.push(() => {
      const sinceUs = world.queue.nowUs - this.faultsEndUs;
      if (sinceUs <= 0) return;
      const third = this.thirds[Math.ceil((3 * sinceUs) / (duration - this.faultsEndUs)) - 1];
      third.seconds++;
      third.backlog += world.requests.inUse;
      third.deficit += this.recoveryDeficit();
    });
  }

  /** Whether anything is still wrong, whatever users have seen of it. */
  get troubled(): boolean {
    return this.faultActive || this.recoveryDeficit() > 0;
  }

  get ending(): Ending {
    if (this.faultActive) return "fault-active";
    const { lastFallAtUs, scenario } = this.world;
    // Instances that keep crashing rise and fall by turns, which is no trend.
    if (lastFallAtUs > (2 * this.faultsEndUs + scenario.duration) / 3) return "stuck";
    const [, earlier, later] = this.thirds;
    const measure = this.recoveryDeficit() > 0 ? "deficit" : "backlog";
    const before = earlier[measure] / earlier.seconds;
    // A backlog wanders by about its square root with no trend at all.
    const noise = measure === "backlog" ? 2 * Math.sqrt(before) : 0;
    return later[measure] / later.seconds < before * (1 - LEAST_FALL) - noise ? "draining" : "stuck";
  }

  private get faultActive(): boolean {
    return this.faultsEndUs >= this.world.scenario.duration;
  }

  private recoveryDeficit(): number {
    return sum(this.world.recoveryDeficits.map((deficit) => deficit()));
  }
}
