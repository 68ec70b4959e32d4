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
 * The incident is the troubled seconds: those in which a fault is active, an instance is down, or clearly more
 * operations end badly than the SLO allows; and after the first of these, those with clearly more retries than before.
 */
export class Incident {
  /** From the first of them to the last. */
  span: Span | null = null;
  private readonly world: World;
  private readonly users: Users;
  /** Each service's attempts and demand, in pairs, summed over the incident. */
  private readonly totals: Float64Array;
  /** The same over the whole run, as each recent second began. */
  private readonly recent: Float64Array[];
  private readonly newGood: () => number;
  private readonly newBad: () => number;
  private readonly newAttempts: () => number;
  private readonly newExtra: () => number;
  private readonly before = { attempts: 0, extra: 0 };

  constructor(world: World) {
    this.world = world;
    this.users = world.part(Users);
    this.totals = new Float64Array(world.services.size * 2);
    const length = this.totals.length;
    const snapshots = new Float64Array(length * (REMEMBERED_SECONDS + 1));
    this.recent = Array.from({ length: REMEMBERED_SECONDS + 1 }, (_, i) =>
      snapshots.subarray(i * length, (i + 1) * length),
    );
    this.newGood = growthOf(() => this.users.endedGood);
    this.newBad = growthOf(() => this.users.endedBad);
    const services = [...world.services.values()];
    this.newAttempts = growthOf(() => services.reduce((total, { attempts }) => total + attempts, 0));
    this.newExtra = growthOf(() => services.reduce((total, { extra }) => total + extra, 0));
    world.secondEnded.push((lengthUs) => this.endSecond((world.queue.nowUs - lengthUs) / SECOND));
  }

  report(metrics: Metrics): void {
    const values = [...this.world.services.values()].map(({ path }, index) => {
      const value = amplification(this.totals[2 * index], this.totals[2 * index + 1]);
      metrics[`${path.join(".")}.incidentAmplification`] = value;
      return value;
    });
    metrics.incidentAmplification = highest(values);
  }

  private endSecond(second: number): void {
    const { world, recent, totals } = this;
    const now = recent[(second + 1) % recent.length];
    let index = 0;
    for (const service of world.services.values()) {
      now[index++] = service.attempts;
      now[index++] = service.demand.total();
    }
    const from = this.troubledFrom(second);
    if (from === undefined) return;
    const then = from === 0 ? undefined : recent[from % recent.length];
    for (let i = 0; i < totals.length; i++) totals[i] += now[i] - (then?.[i] ?? 0);
    this.span = { from: this.span?.from ?? from, until: world.queue.nowUs / SECOND };
  }

  /** If this second is troubled, the first second that it adds to the incident. */
  private troubledFrom(second: number): number | undefined {
    const { world, users, before } = this;
    const { faults, slo } = world.scenario;
    const [bad, attempts, extra, badFromUs] = [
      this.newBad(),
      this.newAttempts(),
      this.newExtra(),
      users.earliestBadStartUs,
    ];
    const ended = bad + this.newGood();
    users.earliestBadStartUs = Infinity;
    const fromUs = second * SECOND;
    if (faults.some((fault) => fault.at < world.queue.nowUs && (endOf(fault) > fromUs || fault.at >= fromUs)))
      return second;
    if (world.recoveryDeficit() > 0) return second;
    if (beyondChance(bad, ended, 1 - slo.success)) {
      // The trouble began when these operations did. Further back than is remembered, the whole run stands in.
      const began = Math.max(Math.floor(badFromUs / SECOND), this.span?.until ?? 0);
      if (second - began < REMEMBERED_SECONDS) return began;
      return this.span ? second : 0;
    }
    if (this.span)
      return beyondChance(extra, attempts, (before.extra + 1) / (before.attempts + 100)) ? second : undefined;
    before.attempts += attempts;
    before.extra += extra;
    return undefined;
  }
}
