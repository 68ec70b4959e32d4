import { CANCELLED, CONNECTION_FAILURE, OK, REFUSED, type Status, TIMEOUT } from "../../fields/status.js";
import type { EventKind, EventQueue } from "../../kernel/event-queue.js";
import type { Path } from "../../kernel/problem.js";
import { RowLists } from "../../kernel/row-lists.js";
import { NONE } from "../../kernel/rows.js";
import { type Sampler, wholeUs } from "../../kernel/sampler.js";
import { settleFields } from "../../kernel/settle.js";
import type { Micros } from "../../kernel/time.js";
import type { ServiceSpec } from "../service/spec.js";
import type { Target } from "./call-site.js";
import { Demand } from "./demand.js";
import { type Listener, notify, PartOwner, Tallies, type Tally } from "./hooks.js";
import { DEGRADED, FINAL, type Outcome, PROCEED, statusOf } from "./outcome.js";
import { CALLING, QUEUED, REPEAT, type RequestId, type Requests, WORKING } from "./tables.js";
import type { World } from "./world.js";

/** Gives PROCEED, or the answer that ends the request there. */
export type Check = (request: RequestId, instance: number) => Outcome;

/** A check that is made before a request has a worker, with the count of those that it answered. */
export interface Screen {
  readonly tally: Tally;
  readonly check: Check;
}

const UNLIMITED = 0x7fffffff;

/** What a service tells its own caller when one of its calls failed like this. */
function relayedStatus(status: Status): Status {
  return status === TIMEOUT ? 504 : status === CONNECTION_FAILURE ? 502 : status === REFUSED ? 503 : status;
}

/** Instances with workers and queues. A request is screened, waits, works, makes its calls, and is answered. */
export class Service extends PartOwner implements Target {
  readonly world: World;
  readonly name: string;
  readonly path: Path;
  readonly spec: ServiceSpec;
  readonly demand: Demand;
  /** The most that it can ever have; the first `instances` of them take new work. */
  readonly instanceSlots: number;
  instances: number;
  workersEach: number;
  readonly workers: Int32Array;
  readonly busy: Int32Array;
  readonly waiting: RowLists;

  /** With several instances, a pair for each: its attempts that are not `extra`, and those that are. */
  readonly countsByInstance: Float64Array;
  attempts = 0;
  /** Those that would not have been sent if nothing had failed. */
  extra = 0;
  repeats = 0;
  served = 0;
  /** Successes that the caller was still waiting for. */
  usefulAnswers = 0;
  busyTotal = 0;
  peakQueue = 0;
  workUs = 0;
  wastedUs = 0;
  readonly rejections = new Tallies();

  readonly arrivalScreens: Screen[] = [];
  /** Made as a request reaches a worker. */
  readonly workerScreens: Screen[] = [];
  /** Each may change how long a request's own work takes. */
  readonly workTimes: ((workUs: Micros, instance: number) => Micros)[] = [];
  /** Made after a request's own work, before its calls. */
  readonly workChecks: Check[] = [];
  /** Made once its calls have succeeded too. */
  readonly commitChecks: Check[] = [];
  /** Each may change what the caller is told. */
  readonly replyFilters: ((outcome: Outcome, instance: number) => Outcome)[] = [];
  /** Each gives the share of an instance's workers that are there. Call `refreshWorkers` when one changes. */
  readonly workerShares: ((instance: number) => number)[] = [];
  /** For reports only: each gives the share of its usual speed at which an instance serves. */
  readonly paces: ((instance: number) => number)[] = [];
  /** (request) */
  readonly arrived: Listener[] = [];
  /** (request, instance, outcome) for a request that never got a worker */
  readonly turnedAway: Listener[] = [];
  /** (request, instance) */
  readonly started: Listener[] = [];
  /** (request, instance, outcome), after its worker is freed and before the next request takes it */
  readonly finished: Listener[] = [];
  /** (request, what the caller is told), however the request ended */
  readonly answered: Listener[] = [];
  /** (instance): it has come back, or is new */
  readonly cameUp: Listener[] = [];
  /** () after `instances` changes */
  readonly resized: Listener[] = [];
  /** Makes a request's calls, which end in `callsEnded`. */
  makeCalls: ((request: RequestId) => void) | undefined = undefined;
  /** Ends a request's calls with CANCELLED. Set where requests can be stopped. */
  abortCalls: ((request: RequestId) => void) | undefined = undefined;
  readonly workEnd: EventKind;

  private readonly queue: EventQueue;
  private readonly requests: Requests;
  private readonly latency: Sampler;
  private readonly queueLimit: number;
  /** For each instance, the request that is served next. */
  private readonly nextInLine: Int32Array;
  private readonly queueFull: Tally;

  constructor(world: World, name: string, spec: ServiceSpec, instanceSlots: number) {
    super();
    this.world = world;
    this.queue = world.queue;
    this.requests = world.requests;
    this.name = name;
    this.path = ["services", name];
    this.spec = spec;
    this.demand = new Demand(world.queue);
    this.instanceSlots = instanceSlots;
    this.instances = spec.instances;
    this.workersEach = spec.workers;
    this.workers = new Int32Array(instanceSlots).fill(Math.min(spec.workers, UNLIMITED));
    this.busy = new Int32Array(instanceSlots);
    this.waiting = new RowLists(world.requests, instanceSlots);
    this.countsByInstance = new Float64Array(2 * instanceSlots);
    this.latency = world.sampler(spec.latency, [...this.path, "latency"]);
    this.queueLimit = Math.min(spec.queue.limit, UNLIMITED) | 0;
    this.nextInLine = spec.queue.order === "fifo" ? this.waiting.first : this.waiting.last;
    this.queueFull = this.rejections.named("queueFull");
    this.workEnd = world.queue.on(this.path, (request) => this.workEnded(request));
    settleFields(this, ["workUs", "wastedUs"]);
  }

  expect(instance: number, flags: number): void {
    this.attempts++;
    const extra = flags === 0 ? 0 : 1;
    this.repeats += flags & REPEAT;
    this.extra += extra;
    if (this.instanceSlots === 1) return;
    this.countsByInstance[2 * instance + extra]++;
  }

  turnsAway(request: RequestId): boolean {
    const instance = this.requests.instance[request];
    if (this.arrived.length > 0) notify(this.arrived, request);
    if (this.arrivalScreens.length > 0 && this.screenedOut(this.arrivalScreens, request, instance)) return true;
    if (this.waiting.length[instance] < this.queueLimit || this.busy[instance] < this.workers[instance]) return false;
    this.queueFull.count++;
    this.turnAway(request, instance, 503);
    return true;
  }

  admit(request: RequestId): void {
    const instance = this.requests.instance[request];
    if (this.busy[instance] < this.workers[instance]) this.start(request, instance);
    else {
      this.requests.phase[request] = QUEUED;
      this.waiting.push(instance, request);
      if (this.waiting.total > this.peakQueue) this.peakQueue = this.waiting.total;
    }
  }

  stop(request: RequestId, outcome: Outcome): void {
    const { requests } = this;
    if (requests.phase[request] === QUEUED) {
      this.waiting.remove(requests.instance[request], request);
      this.answer(request, outcome);
    } else if (requests.phase[request] === WORKING) {
      if (requests.timer[request] !== NONE) this.queue.cancel(requests.timer[request]);
      this.finish(request, outcome);
    } else {
      requests.outcome[request] = outcome;
      this.abortCalls?.(request);
    }
  }

  wasted(request: RequestId): void {
    this.wastedUs += this.requests.workUs[request];
  }

  callsEnded(request: RequestId, outcome: Outcome): void {
    const status = statusOf(outcome);
    if (status === OK) this.commit(request, outcome & DEGRADED);
    else if (status === CANCELLED) this.finish(request, this.requests.outcome[request]);
    else this.finish(request, relayedStatus(status) | (outcome & FINAL));
  }

  /** Requests in service or waiting. */
  load(instance: number): number {
    return this.busy[instance] + this.waiting.length[instance];
  }

  refreshWorkers(instance: number): void {
    let share = 1;
    for (const shareOf of this.workerShares) share *= shareOf(instance);
    this.workers[instance] = share === 0 ? 0 : Math.min(UNLIMITED, Math.max(1, Math.round(this.workersEach * share)));
    this.fillWorkers(instance);
  }

  /** Instances that are taken out get no new work, and finish what they have. */
  resize(instances: number): void {
    const before = this.instances;
    this.instances = instances;
    for (let instance = before; instance < instances; instance++) notify(this.cameUp, instance);
    notify(this.resized, 0);
  }

  /** Gives free workers the requests that wait. */
  fillWorkers(instance: number): void {
    while (this.nextInLine[instance] !== NONE && this.busy[instance] < this.workers[instance]) {
      const request = this.nextInLine[instance];
      this.waiting.remove(instance, request);
      this.start(request, instance);
    }
  }

  private screenedOut(screens: readonly Screen[], request: RequestId, instance: number): boolean {
    for (let i = 0; i < screens.length; i++) {
      const outcome = screens[i].check(request, instance);
      if (outcome === PROCEED) continue;
      screens[i].tally.count++;
      this.turnAway(request, instance, outcome);
      return true;
    }
    return false;
  }

  private turnAway(request: RequestId, instance: number, outcome: Outcome): void {
    if (this.turnedAway.length > 0) notify(this.turnedAway, request, instance, outcome);
    this.answer(request, outcome);
  }

  private start(request: RequestId, instance: number): void {
    if (this.workerScreens.length > 0 && this.screenedOut(this.workerScreens, request, instance)) return;
    const { requests } = this;
    this.busy[instance]++;
    this.busyTotal++;
    this.served++;
    requests.phase[request] = WORKING;
    requests.workUs[request] = this.queue.nowUs;
    if (this.started.length > 0) notify(this.started, request, instance);
    let workUs = this.latency.nextUs();
    for (let i = 0; i < this.workTimes.length; i++) workUs = wholeUs(this.workTimes[i](workUs, instance));
    requests.timer[request] = this.queue.after(workUs, this.workEnd, request);
  }

  private workEnded(request: RequestId): void {
    if (this.workChecks.length > 0 && this.endedByCheck(this.workChecks, request)) return;
    if (this.makeCalls === undefined) this.commit(request, 0);
    else {
      this.requests.phase[request] = CALLING;
      this.makeCalls(request);
    }
  }

  private commit(request: RequestId, marks: number): void {
    if (this.commitChecks.length > 0 && this.endedByCheck(this.commitChecks, request)) return;
    this.finish(request, OK | marks);
  }

  private endedByCheck(checks: readonly Check[], request: RequestId): boolean {
    for (let i = 0; i < checks.length; i++) {
      const outcome = checks[i](request, this.requests.instance[request]);
      if (outcome === PROCEED) continue;
      this.finish(request, outcome);
      return true;
    }
    return false;
  }

  private finish(request: RequestId, outcome: Outcome): void {
    const { requests } = this;
    const instance = requests.instance[request];
    const heldUs = this.queue.nowUs - requests.workUs[request];
    requests.workUs[request] = heldUs;
    this.workUs += heldUs;
    this.busy[instance]--;
    this.busyTotal--;
    if (this.finished.length > 0) notify(this.finished, request, instance, outcome);
    this.answer(request, outcome);
    this.fillWorkers(instance);
  }

  private answer(request: RequestId, outcome: Outcome): void {
    const told = this.replyFilters.length > 0 ? this.filtered(request, outcome) : outcome;
    if (statusOf(told) === OK && this.requests.call[request] !== NONE) this.usefulAnswers++;
    if (this.answered.length > 0) notify(this.answered, request, told);
    this.world.sites[this.requests.origin[request]].reply(request, told);
  }

  private filtered(request: RequestId, outcome: Outcome): Outcome {
    let told = outcome;
    for (const filter of this.replyFilters) told = filter(told, this.requests.instance[request]);
    return told;
  }
}
