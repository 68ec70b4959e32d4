import { SECOND } from "../../kernel/time.js";
import { highest } from "../../metrics/arithmetic.js";
import { beyondChance } from "../../metrics/chance.js";
import type { Metrics, Span } from "../../metrics/run.js";
import { growthOf } from "../../metrics/series.js";
import { Users } from "../client/users.js";
import type { World } from "../engine/world.js";
import { endOf } from "../faults/schedule.js";
import { amplification } from "../service/report.js";

const REMEMBERED_SECONDS = 64;

/**
 * The incident runs from the first troubled second to the last: those in which a fault is active, an instance is
 * down, or clearly more operations end badly than the SLO allows. In that last case it began when they did.
 */
export class Incident {
  span: Span | null = null;
  private readonly world: World;
  /** Each service's attempts and demand, in pairs: as the incident began, and as it last stood. */
  private atStart: Float64Array;
  private readonly atEnd: Float64Array;

  constructor(world: World) {
    const { faults, slo } = world.scenario;
    const users = world.part(Users);
    this.world = world;
    this.atStart = new Float64Array(world.services.size * 2);
    this.atEnd = new Float64Array(world.services.size * 2);
    // The same at the start of each recent second, until the incident begins.
    const recent = Array.from({ length: REMEMBERED_SECONDS }, () => this.atStart);
    const [newGood, newBad] = [growthOf(() => users.endedGood), growthOf(() => users.endedBad)];

    world.secondEnded.push((lengthUs) => {
      const untilUs = world.queue.nowUs;
      const fromUs = untilUs - lengthUs;
      const bad = newBad();
      const ended = bad + newGood();
      const badFromUs = users.earliestBadStartUs;
      users.earliestBadStartUs = Infinity;
      const broken =
        world.recoveryDeficits.some((deficit) => deficit() > 0) ||
        faults.some((fault) => fault.at < untilUs && (endOf(fault) > fromUs || fault.at >= fromUs));
      if (broken || beyondChance(bad, ended, 1 - slo.success)) {
        let from = this.span?.from;
        if (from === undefined) {
          from = Math.floor((broken ? fromUs : badFromUs) / SECOND);
          if (fromUs / SECOND - from >= REMEMBERED_SECONDS) from = 0;
          else this.atStart = recent[from % REMEMBERED_SECONDS];
        }
        this.span = { from, until: untilUs / SECOND };
        this.note(this.atEnd);
      } else if (!this.span) {
        const place = Math.ceil(untilUs / SECOND) % REMEMBERED_SECONDS;
        if (recent[place] === this.atStart) recent[place] = new Float64Array(this.atStart.length);
        this.note(recent[place]);
      }
    });
  }

  report(metrics: Metrics): void {
    const grown = (index: number): number => this.atEnd[index] - this.atStart[index];
    const values = [...this.world.services.values()].map(({ path }, index) => {
      const value = this.span && amplification(grown(2 * index), grown(2 * index + 1));
      metrics[`${path.join(".")}.incidentAmplification`] = value;
      return value;
    });
    metrics.incidentAmplification = highest(values);
  }

  private note(snapshot: Float64Array): void {
    let index = 0;
    for (const service of this.world.services.values()) {
      snapshot[index++] = service.attempts;
      snapshot[index++] = service.demand.total();
    }
  }
}
