import { OK } from "../../fields/status.js";
import type { EventKind } from "../../kernel/event-queue.js";
import type { Path } from "../../kernel/problem.js";
import { NONE } from "../../kernel/rows.js";
import type { Sampler } from "../../kernel/sampler.js";
import { SECOND } from "../../kernel/time.js";
import { quotient, toSeconds } from "../../metrics/arithmetic.js";
import { Histogram } from "../../metrics/histogram.js";
import { strategyFor } from "../../policy/strategy.js";
import type { Topology } from "../call/hop.js";
import { buildCalls } from "../call/plan.js";
import type { Target } from "../engine/call-site.js";
import { Demand } from "../engine/demand.js";
import { notify } from "../engine/hooks.js";
import { statusOf } from "../engine/outcome.js";
import { HELD, INHERITED, REPEAT, type RequestId } from "../engine/tables.js";
import type { World } from "../engine/world.js";
import { Identity, TICKETS } from "../lineage/identity.js";
import type { Sink } from "../traffic/source.js";
import { Backlog } from "./backlog.js";
import type { Delivery, MessageId } from "./delivery.js";
import { type QueueSpec, queueStyles } from "./spec.js";

const [GONE, IN_BACKLOG, AWAITING_REDRIVE] = [0, 1, 2];
/** How a message leaves the backlog. */
export const [COMPLETED, DEAD_LETTER, EXPIRED] = [0, 1, 2];

/** Columns that all queues share. */
class MessageColumns {
  readonly columns: { state: Uint8Array; deliveries: Int32Array; handlers: Int32Array; message: Int32Array };

  constructor(world: World) {
    const column = (): Int32Array => new Int32Array(0);
    // A delivery is a root request too: `message` is its message, and `deliveries` its number.
    this.columns = world.requests.attach({
      state: new Uint8Array(0),
      deliveries: column(),
      handlers: column(),
      message: column(),
    });
  }
}

/** What every kind of queue has: messages, handlers that make calls, dead letters, and the count of each fate. */
export class Broker implements Target, Sink {
  readonly world: World;
  readonly path: Path;
  readonly spec: QueueSpec;
  readonly demand: Demand;
  /** Producers are not told apart. */
  readonly instances = 1;
  private readonly counts = { produced: 0, completed: 0, deadLetters: 0, expired: 0, deliveries: 0, redriven: 0 };
  private readonly index: number;
  private firstDeliveries = 0;
  private readonly rows: MessageColumns["columns"];
  private readonly backlog: Backlog;
  private readonly style: Delivery;
  private readonly latency: Sampler;
  private readonly timeToComplete = new Histogram();
  private readonly toRedrive: MessageId[] = [];
  private workEnd: EventKind = NONE;

  constructor(world: World, name: string, spec: QueueSpec) {
    this.world = world;
    this.path = ["queues", name];
    this.spec = spec;
    this.index = Object.keys(world.scenario.queues).indexOf(name);
    this.demand = new Demand(world.queue);
    this.rows = world.part(MessageColumns).columns;
    this.latency = world.sampler(spec.latency, [...this.path, "latency"]);
    this.style = strategyFor(queueStyles(world.strategies), spec).create(spec, this);
    this.backlog = new Backlog(world, this.path, spec.retention, this.style.ready, (message) => {
      this.counts.expired++;
      this.retire(message, GONE, EXPIRED);
    });
    if (spec.redrive) this.scheduleRedrive(spec.redrive.at, spec.redrive.rate);
    this.report();
  }

  /** Builds the handlers' calls, once all their targets exist. */
  connect(topology: Topology): void {
    const { world, spec, path } = this;
    const caller = { path, instances: this.style.consumers ?? spec.consumers, demand: this.demand };
    const makeCalls = buildCalls(world, topology, caller, spec, (delivery, outcome) =>
      this.handled(delivery, statusOf(outcome) === OK),
    );
    const ticket = spec.poison > 0 ? world.part(Identity).lottery([...path, "poison"]) : undefined;
    this.workEnd = world.queue.on(path, (delivery) => {
      if (ticket && ticket(delivery) < spec.poison * TICKETS) this.handled(delivery, false);
      else makeCalls(delivery);
    });
  }

  arrive(): void {
    this.demand.own++;
    this.produce(0, NONE);
  }

  turnsAway(): boolean {
    return false;
  }

  admit(request: RequestId): void {
    const { requests, sites } = this.world;
    this.produce(requests.flags[request] & INHERITED, request);
    sites[requests.origin[request]].reply(request, OK);
  }

  // Publishing takes no time and no worker, and producers wait for nothing.
  expect(): void {}
  stop(): void {}
  wasted(): void {}
  onUserLeft(): number {
    return NONE;
  }

  inBacklog(message: MessageId): boolean {
    return this.rows.state[message] === IN_BACKLOG;
  }

  /** Since it was produced or redriven. */
  deliveriesOf(message: MessageId): number {
    return this.rows.deliveries[message];
  }

  deliver(message: MessageId, consumer: number): void {
    const { world, rows } = this;
    const number = ++rows.deliveries[message];
    rows.handlers[message]++;
    this.counts.deliveries++;
    if (number === 1 && rows.message[message] === NONE) this.firstDeliveries++;
    const flags = world.requests.flags[message] | (number > 1 ? REPEAT : 0);
    const delivery = world.openRoot(HELD, consumer, flags, message);
    rows.message[delivery] = message;
    rows.deliveries[delivery] = number;
    world.queue.after(this.latency.nextUs(), this.workEnd, delivery);
  }

  complete(message: MessageId): void {
    this.counts.completed++;
    this.timeToComplete.record(this.world.queue.nowUs - this.world.requests.startedAtUs[message]);
    this.retire(message, GONE, COMPLETED);
  }

  deadLetter(message: MessageId): void {
    const awaitsRedrive = this.world.queue.nowUs < (this.spec.redrive?.at ?? 0);
    if (awaitsRedrive) this.toRedrive.push(message);
    this.counts.deadLetters++;
    this.retire(message, awaitsRedrive ? AWAITING_REDRIVE : GONE, DEAD_LETTER);
  }

  private produce(flags: number, publisher: RequestId): void {
    this.counts.produced++;
    this.enter(this.world.openRoot(HELD, 0, flags, publisher), NONE);
  }

  /** `original` is the dead letter that it is a copy of, or NONE. */
  private enter(message: MessageId, original: MessageId): void {
    const { rows, world } = this;
    if (world.messageAdmitted.length > 0) notify(world.messageAdmitted, message, this.index);
    rows.state[message] = IN_BACKLOG;
    rows.deliveries[message] = rows.handlers[message] = 0;
    rows.message[message] = original;
    this.backlog.add(message);
    this.style.enqueue(message);
  }

  private retire(message: MessageId, state: number, fate: number): void {
    if (this.world.messageEnded.length > 0) notify(this.world.messageEnded, message, fate);
    this.style.withdraw(message);
    this.backlog.remove(message);
    this.rows.state[message] = state;
    this.closeIfUnused(message);
  }

  private closeIfUnused(message: MessageId): void {
    if (this.rows.state[message] === GONE && this.rows.handlers[message] === 0) this.world.closeRequest(message);
  }

  private handled(delivery: RequestId, succeeded: boolean): void {
    const { rows, world } = this;
    const [message, number, consumer] = [
      rows.message[delivery],
      rows.deliveries[delivery],
      world.requests.instance[delivery],
    ];
    if (world.deliveryEnded.length > 0) notify(world.deliveryEnded, delivery, succeeded ? 1 : 0);
    world.closeRequest(delivery);
    this.style.handled(message, consumer, number, succeeded);
    rows.handlers[message]--;
    this.closeIfUnused(message);
  }

  private scheduleRedrive(atUs: number, perSecond: number): void {
    const { world, toRedrive, counts } = this;
    const step: EventKind = world.queue.on([...this.path, "redrive"], (index) => {
      if (index === toRedrive.length) return;
      const dead = toRedrive[index];
      counts.deadLetters--;
      counts.redriven++;
      this.enter(world.openRoot(HELD, 0, world.requests.flags[dead] | REPEAT, dead), dead);
      this.rows.state[dead] = GONE;
      this.closeIfUnused(dead);
      world.queue.after(atUs + Math.round(((index + 1) * SECOND) / perSecond) - world.queue.nowUs, step, index + 1);
    });
    world.queue.after(atUs, step, 0);
  }

  private report(): void {
    const { counts, timeToComplete } = this;
    const prefix = this.path.join(".");
    this.world.series.rate(`${prefix}.deliveries`, () => counts.deliveries);
    this.world.series.rate(`${prefix}.deadLetters`, () => counts.deadLetters + counts.redriven);
    this.world.reporters.push(({ metrics }) => {
      for (const [name, count] of Object.entries(counts)) metrics[`${prefix}.${name}`] = count;
      metrics[`${prefix}.deliveriesPerMessage`] = quotient(counts.deliveries, this.firstDeliveries);
      metrics[`${prefix}.latency.p50`] = toSeconds(timeToComplete.quantileUs(0.5));
      metrics[`${prefix}.latency.p99`] = toSeconds(timeToComplete.quantileUs(0.99));
    });
  }
}
