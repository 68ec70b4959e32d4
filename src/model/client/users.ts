import { OK } from "../../fields/status.js";
import { settleFields } from "../../kernel/settle.js";
import { type Micros, SECOND } from "../../kernel/time.js";
import { quotient, sum, toSeconds } from "../../metrics/arithmetic.js";
import { DowntimeJudge, type Second, type Verdict } from "../../metrics/downtime.js";
import { Histogram } from "../../metrics/histogram.js";
import { RecoveryJudge } from "../../metrics/recovery.js";
import type { Metrics } from "../../metrics/run.js";
import { growthOf } from "../../metrics/series.js";
import { DEGRADED, type Outcome } from "../engine/outcome.js";
import { OPERATING, type RequestId } from "../engine/tables.js";
import type { World } from "../engine/world.js";
import type { Client } from "./client.js";
import { Script } from "./script.js";

type Counter = "operations" | "succeeded" | "failed" | "degraded" | "resubmitted" | "usersWithErrors" | "dueToResubmit";

/** What the users of all clients experience: latency, success and downtime. */
export class Users {
  readonly clients: Client[] = [];
  /** For each operation: its closed loop or NONE, and how many submissions came before it. */
  readonly roots: { user: Int32Array; resubmissions: Int32Array };
  readonly judge: DowntimeJudge;
  /** Operations that ended within the SLO, and those that ended outside it. */
  endedGood = 0;
  endedBad = 0;
  /** The earliest start among the latter, since whoever reads it last reset it. */
  earliestBadStartUs = Infinity;
  private readonly world: World;
  private readonly sloLatencyUs: Micros;
  /** The marks that a good outcome may carry. */
  private readonly acceptedMarks: number;
  private readonly latency = new Histogram();
  private readonly stepLatency = new Histogram();
  private lastSuccessAtUs = Number.NaN;
  /** Of the last success, so that a sudden but harmless slowdown does not look like a stall. */
  private lastLatencyUs = Number.NaN;
  /** The seconds whose operations can still turn out good, in a ring. */
  private readonly goodBySecond: Float64Array;
  private readonly seconds: (Second & { closedLoopUsers: number; unfinishedOrGood: number })[] = [];
  /** Operations of the seconds judged so far that were good, or may yet be. */
  private hopeful = 0;
  private secondsEnded = 0;
  private secondsJudged = 0;

  constructor(world: World) {
    const { slo, duration } = world.scenario;
    const script = new Script(world.scenario);
    this.world = world;
    this.roots = world.requests.attach({ user: new Int32Array(0), resubmissions: new Int32Array(0) });
    this.sloLatencyUs = slo.latency;
    this.acceptedMarks = slo.acceptDegraded ? DEGRADED : 0;
    this.judge = new DowntimeJudge(slo.success, new RecoveryJudge(slo.success, script));
    const openSeconds = Math.ceil(Math.min(slo.latency, duration) / SECOND) + 2;
    this.goodBySecond = new Float64Array(2 ** Math.ceil(Math.log2(openSeconds)));

    const newOperations = growthOf(() => this.total("operations"));

    world.secondEnded.push((lengthUs) => {
      this.seconds[this.secondsEnded++ & (this.goodBySecond.length - 1)] = {
        length: lengthUs / SECOND,
        started: newOperations(),
        good: 0,
        undecided: 0,
        stalled: 0,
        blocked: 0,
        streaming: script.isStreaming(world.queue.nowUs - lengthUs),
        closedLoopUsers: script.closedLoopUsers(world.queue.nowUs - lengthUs),
        unfinishedOrGood: this.unfinished() + this.endedGood,
        waiting: this.unfinished() + this.total("dueToResubmit") > 0,
      };
      this.judgeSeconds(Math.floor((world.queue.nowUs - slo.latency) / SECOND));
    });
    this.recordSeries();
    settleFields(this);
    settleFields(this.stepLatency, ["sumUs"]);
  }

  total(counter: Counter): number {
    let total = 0;
    for (const client of this.clients) total += client[counter];
    return total;
  }

  operationEnded(operation: RequestId, outcome: Outcome): void {
    const { nowUs } = this.world.queue;
    const startedAtUs = this.world.requests.startedAtUs[operation];
    if (outcome === OK) {
      this.stepLatency.record(nowUs - startedAtUs);
      this.lastSuccessAtUs = nowUs;
      this.lastLatencyUs = nowUs - startedAtUs;
    }
    if ((outcome & ~this.acceptedMarks) === OK && nowUs - startedAtUs <= this.sloLatencyUs) {
      this.goodBySecond[(startedAtUs / SECOND) & (this.goodBySecond.length - 1)]++;
      this.endedGood++;
    } else {
      this.endedBad++;
      if (startedAtUs < this.earliestBadStartUs) this.earliestBadStartUs = startedAtUs;
    }
  }

  /** Call once, when the run has stopped. */
  finish(metrics: Metrics): Verdict {
    this.stepLatency.moveInto(this.latency);
    const young = this.countYoungOperations();
    this.judgeSeconds(this.secondsEnded);
    const verdict = this.judge.finish();
    const { latency } = this;
    Object.assign(metrics, {
      operations: this.total("operations"),
      succeeded: this.total("succeeded"),
      failed: this.total("failed"),
      unfinished: this.unfinished(),
      resubmitted: this.total("resubmitted"),
      degraded: this.total("degraded"),
      usersWithErrors: this.total("usersWithErrors"),
      successRate: quotient(this.total("succeeded"), this.total("operations") - sum(young)),
      effectiveDowntime: verdict.downSeconds,
      "latency.mean": toSeconds(quotient(latency.sumUs, latency.count)),
      "latency.p50": toSeconds(latency.quantileUs(0.5)),
      "latency.p95": toSeconds(latency.quantileUs(0.95)),
      "latency.p99": toSeconds(latency.quantileUs(0.99)),
      "latency.max": latency.count > 0 ? latency.maxUs / SECOND : null,
      lastSuccessAt: latency.count > 0 ? this.lastSuccessAtUs / SECOND : null,
    });
    for (const { path, id, operations, succeeded, failed } of this.clients) {
      const own = { operations, succeeded, failed, successRate: quotient(succeeded, operations - young[id]) };
      for (const [name, value] of Object.entries(own)) metrics[`${path.join(".")}.${name}`] = value;
    }
    return verdict;
  }

  private unfinished(): number {
    return this.total("operations") - this.total("succeeded") - this.total("failed");
  }

  private judgeSeconds(before: number): void {
    for (; this.secondsJudged < before; this.secondsJudged++) {
      const place = this.secondsJudged & (this.goodBySecond.length - 1);
      const second = this.seconds[place];
      second.good = this.goodBySecond[place];
      this.goodBySecond[place] = 0;
      this.hopeful += second.good + second.undecided;
      const waitingInVain = second.unfinishedOrGood - this.hopeful;
      if (second.closedLoopUsers > 0 && waitingInVain * 2 > second.closedLoopUsers) second.blocked = waitingInVain;
      this.judge.add(second);
    }
  }

  /** By client: unfinished operations that could still be good. They are marked undecided in their seconds. */
  private countYoungOperations(): number[] {
    const { requests, queue } = this.world;
    const young = this.clients.map(() => 0);
    const stalledAfterUs = 2 * Math.max(this.latency.quantileUs(0.99) ?? Infinity, this.lastLatencyUs || 0);
    for (let row = 0; row < requests.highWater; row++) {
      if (requests.phase[row] !== OPERATING || queue.nowUs - requests.startedAtUs[row] >= this.sloLatencyUs) continue;
      young[requests.origin[row]]++;
      const second = this.seconds[(requests.startedAtUs[row] / SECOND) & (this.goodBySecond.length - 1)];
      second.undecided++;
      if (queue.nowUs - requests.startedAtUs[row] > stalledAfterUs) second.stalled++;
    }
    return young;
  }

  private recordSeries(): void {
    const { series } = this.world;
    series.rate("operations", () => this.total("operations"));
    series.rate("goodput", () => this.total("succeeded"));
    series.rate("failures", () => this.total("failed"));
    series.point("latency.p50", () => toSeconds(this.stepLatency.quantileUs(0.5)));
    series.point("latency.p99", () => {
      const p99 = toSeconds(this.stepLatency.quantileUs(0.99));
      this.stepLatency.moveInto(this.latency);
      return p99;
    });
  }
}
