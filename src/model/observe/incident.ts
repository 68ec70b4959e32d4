import { SECOND } from "../../kernel/time.js";
import { highest } from "../../metrics/arithmetic.js";
import type { Metrics, Span } from "../../metrics/run.js";
import { growthOf } from "../../metrics/series.js";
import { Users } from "../client/users.js";
import type { World } from "../engine/world.js";
import { endOf } from "../faults/schedule.js";
import { amplification } from "../service/report.js";

/**
 * The incident runs from the first troubled second to the last: those in which a fault is active, an instance is
 * down, or clearly more operations end badly than the SLO allows.
 */
export class Incident {
  span: Span | null = null;
  private readonly world: World;
  /** Each service's attempts and demand, in pairs: as the incident began, and as it last stood. */
  private readonly atStart: Float64Array;
  private readonly atEnd: Float64Array;

  constructor(world: World) {
    const { faults, slo } = world.scenario;
    const users = world.part(Users);
    this.world = world;
    this.atStart = new Float64Array(world.services.size * 2);
    this.atEnd = new Float64Array(world.services.size * 2);
    const [newGood, newBad] = [growthOf(() => users.endedGood), growthOf(() => users.endedBad)];

    world.secondEnded.push((lengthUs) => {
      const untilUs = world.queue.nowUs;
      const fromUs = untilUs - lengthUs;
      const bad = newBad();
      const allowed = (bad + newGood()) * (1 - slo.success);
      const down = world.recoveryDeficits.some((deficit) => deficit() > 0);
      const troubled =
        down ||
        bad > allowed + 3 * Math.sqrt(allowed * slo.success) + 1e-9 ||
        faults.some((fault) => fault.at < untilUs && (endOf(fault) > fromUs || fault.at >= fromUs));
      if (troubled) this.span = { from: this.span?.from ?? fromUs / SECOND, until: untilUs / SECOND };
      if (troubled || !this.span) this.note(troubled ? this.atEnd : this.atStart);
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
