import { OK } from "../../fields/status.js";
import type { EventKind } from "../../kernel/event-queue.js";
import type { Path } from "../../kernel/problem.js";
import { NONE } from "../../kernel/rows.js";
import type { Sampler } from "../../kernel/sampler.js";
import { settleFields } from "../../kernel/settle.js";
import type { Topology } from "../call/hop.js";
import { buildCalls } from "../call/plan.js";
import { Demand } from "../engine/demand.js";
import { type Listener, notify } from "../engine/hooks.js";
import { type Outcome, statusOf } from "../engine/outcome.js";
import { HELD, OPERATING, RESUBMITTED, type RequestId } from "../engine/tables.js";
import type { World } from "../engine/world.js";
import type { Sink } from "../traffic/source.js";
import type { ClientSpec } from "./spec.js";
import { Users } from "./users.js";

/** Turns traffic into operations, and failed operations into resubmissions. */
export class Client implements Sink {
  readonly path: Path;
  readonly spec: ClientSpec;
  readonly instances: number;
  readonly demand: Demand;
  readonly id: number;
  operations = 0;
  succeeded = 0;
  failed = 0;
  degraded = 0;
  resubmitted = 0;
  usersWithErrors = 0;
  dueToResubmit = 0;
  /** (operation) */
  readonly operationStarted: Listener[] = [];
  private readonly world: World;
  private readonly users: Users;
  private readonly roots: Users["roots"];
  private readonly makeCalls: (operation: RequestId) => void;
  private readonly resubmitDelay: Sampler | undefined;
  private readonly resubmission: EventKind;
  private readonly closedLoops: ((instance: number) => void)[] = [];

  constructor(world: World, topology: Topology, name: string, spec: ClientSpec) {
    this.world = world;
    this.path = ["clients", name];
    this.spec = spec;
    this.instances = spec.instances;
    this.demand = new Demand(world.queue);
    this.users = world.part(Users);
    this.roots = this.users.roots;
    this.id = this.users.clients.push(this) - 1;
    this.makeCalls = buildCalls(world, topology, this, spec, (operation, outcome) => this.ended(operation, outcome));
    const resubmitPath = [...this.path, "resubmit"];
    this.resubmitDelay = spec.resubmit ? world.sampler(spec.resubmit.after, resubmitPath) : undefined;
    this.resubmission = world.queue.on(resubmitPath, (held) => this.resubmit(held));
    settleFields(this);
  }

  arrive(instance: number, user: number): void {
    const operation = this.world.openRoot(OPERATING, instance, 0, NONE);
    this.demand.own++;
    this.start(operation, user, 0);
  }

  onUserLeft(listener: (instance: number) => void): number {
    return this.closedLoops.push(listener) - 1;
  }

  private start(operation: RequestId, user: number, resubmissions: number): void {
    const { requests } = this.world;
    requests.origin[operation] = this.id;
    this.roots.user[operation] = user;
    this.roots.resubmissions[operation] = resubmissions;
    this.operations++;
    if (this.operationStarted.length > 0) notify(this.operationStarted, operation);
    this.makeCalls(operation);
  }

  private ended(operation: RequestId, outcome: Outcome): void {
    const { world } = this;
    const { requests } = world;
    this.users.operationEnded(operation, outcome);
    if (world.operationEnded.length > 0) notify(world.operationEnded, operation, outcome);
    if (outcome === OK) this.succeeded++;
    else {
      this.failed++;
      if (statusOf(outcome) === OK) this.degraded++;
      else if (this.sawError(operation)) return;
    }
    const user = this.roots.user[operation];
    if (user !== NONE) this.closedLoops[user](requests.instance[operation]);
    world.closeRequest(operation);
  }

  /** Returns whether the user will try again. */
  private sawError(operation: RequestId): boolean {
    const { world } = this;
    const { requests } = world;
    const resubmissions = this.roots.resubmissions[operation];
    if (resubmissions === 0) this.usersWithErrors++;
    if (this.resubmitDelay === undefined || resubmissions >= (this.spec.resubmit?.limit as number)) return false;
    const next = world.openRoot(HELD, requests.instance[operation], RESUBMITTED, operation);
    this.roots.user[next] = this.roots.user[operation];
    this.roots.resubmissions[next] = resubmissions + 1;
    world.closeRequest(operation);
    this.dueToResubmit++;
    world.queue.after(this.resubmitDelay.nextUs(), this.resubmission, next);
    return true;
  }

  private resubmit(operation: RequestId): void {
    const { requests, queue } = this.world;
    this.dueToResubmit--;
    this.resubmitted++;
    requests.phase[operation] = OPERATING;
    requests.startedAtUs[operation] = queue.nowUs;
    this.start(operation, this.roots.user[operation], this.roots.resubmissions[operation]);
  }
}
