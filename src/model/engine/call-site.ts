import { CANCELLED, OK, REFUSED, statusTable, TIMEOUT } from "../../fields/status.js";
import type { EventKind, EventQueue } from "../../kernel/event-queue.js";
import type { Path } from "../../kernel/problem.js";
import { NONE } from "../../kernel/rows.js";
import type { Sampler } from "../../kernel/sampler.js";
import { settleFields } from "../../kernel/settle.js";
import type { Micros } from "../../kernel/time.js";
import { createWait, neverWaits, newRetry, type RetrySpec } from "../../policy/retry.js";
import type { Retry, Wait } from "../../policy/strategy.js";
import { type Listener, notify, Tallies, type Tally } from "./hooks.js";
import { FINAL, NO_ANSWER, type Outcome, RETRY_AFTER_SHIFT, statusOf } from "./outcome.js";
import {
  type CallId,
  type Calls,
  INHERITED,
  LOST,
  REMEMBERS,
  REPEAT,
  REPLYING,
  RETRY,
  type RequestId,
  type Requests,
  TRAVELLING,
} from "./tables.js";
import type { World } from "./world.js";

/** What attempts are sent to. It answers through `CallSite.reply`, exactly once for each request that arrives. */
export interface Target {
  /** An attempt has set out. */
  expect(instance: number, flags: number): void;
  /** An attempt has arrived. If it is answered there and then, it is not admitted. */
  turnsAway(request: RequestId): boolean;
  admit(request: RequestId): void;
  /** Stops work on a request that it has admitted and not yet answered, and answers it. */
  stop(request: RequestId, outcome: Outcome): void;
  /** Nobody took the answer to this request. */
  wasted(request: RequestId): void;
}

export interface Link {
  readonly target: Target;
  /** Each way; undefined if it takes no time. */
  readonly network: Sampler | undefined;
  /** Whether the target is told when the caller leaves. */
  readonly cancels: boolean;
}

/** A reason not to send. For a retry it is given the wait that is planned. */
export interface Veto {
  readonly tally: Tally;
  allows(call: CallId, waitUs: Micros): boolean;
}

export type CallEnded = (token: number, outcome: Outcome) => void;

/**
 * One place in the scenario where calls are made, and the loop of attempts, timeouts and retries behind each.
 * An outcome never comes back before `open` has returned: even an instant refusal goes through the event queue.
 */
export class CallSite {
  readonly path: Path;
  readonly link: Link;
  callCount = 0;
  attemptCount = 0;
  retryCount = 0;
  timeoutCount = 0;
  failureCount = 0;
  readonly refusals = new Tallies();

  /** (call, parent request) */
  readonly opened: Listener[] = [];
  /** (call, request) */
  readonly sent: Listener[] = [];
  /** (call, request, outcome): the caller has its answer, or has stopped waiting for it. */
  readonly settled: Listener[] = [];
  /** (call, wait in microseconds) */
  readonly retryGranted: Listener[] = [];
  /** (call, microseconds): an attempt is held back. */
  readonly held: Listener[] = [];
  /** (call, outcome) */
  readonly closed: Listener[] = [];
  readonly refused: ((call: CallId, reason: string, stage: "attempt" | "retry") => void)[] = [];
  readonly attemptVetoes: Veto[] = [];
  readonly retryVetoes: Veto[] = [];
  /** Each may hold an attempt back for a while, and is asked again when that has passed. */
  readonly holds: ((call: CallId) => Micros)[] = [];
  /** Picks each attempt's instance. Without it, every attempt goes where the call was aimed. */
  route: ((call: CallId) => number) | undefined = undefined;

  timeoutUs: Micros = Infinity;
  /** Indexed by status. */
  retryable: Uint8Array = new Uint8Array(0);
  /** The retry being planned. */
  readonly retry: Retry = newRetry();
  private mostAttempts = 1;
  private failureMarks = 0;
  /** Undefined where a retry goes at once. */
  private wait: Wait | undefined = undefined;

  private readonly id: number;
  private readonly world: World;
  private readonly queue: EventQueue;
  private readonly requests: Requests;
  private readonly calls: Calls;
  private readonly ended: CallEnded;
  private readonly arrival: EventKind;
  private readonly replyArrival: EventKind;
  private readonly timeout: EventKind;
  private readonly backoffEnd: EventKind;
  private readonly holdEnd: EventKind;
  private readonly refusal: EventKind;

  constructor(world: World, path: Path, link: Link, ended: CallEnded) {
    this.world = world;
    this.queue = world.queue;
    this.requests = world.requests;
    this.calls = world.calls;
    this.path = path;
    this.link = link;
    this.ended = ended;
    this.arrival = world.queue.on(path, (request) => link.target.turnsAway(request) || link.target.admit(request));
    this.replyArrival = world.queue.on(path, (request) => this.replyArrived(request));
    this.timeout = world.queue.on(path, (request) => this.timedOut(request));
    this.backoffEnd = world.queue.on(path, (call) => this.attempt(this.woken(call)));
    this.holdEnd = world.queue.on(path, (call) => this.sendUnlessHeld(this.woken(call)));
    this.refusal = world.queue.on(path, (call) => this.failed(this.woken(call), REFUSED));
    this.id = world.addSite(this);
    settleFields(this);
    settleFields(this.retry, ["memory"]);
  }

  /** Takes effect at once, also for calls that are under way. */
  setRetry(spec: RetrySpec): void {
    const path = [...this.path, "retry"];
    this.mostAttempts = Math.min(spec.attempts, 0x7fffffff) | 0;
    this.retryable = statusTable(spec.on);
    this.failureMarks = spec.owner ? FINAL : 0;
    this.wait = neverWaits(spec) ? undefined : createWait(spec, this.world.strategies, this.world.random(path), path);
  }

  open(parent: RequestId, token: number, callerInstance: number, targetInstance: number): void {
    const { calls } = this;
    const call = calls.supply.open();
    calls.flags[call] = this.requests.flags[parent] & INHERITED;
    calls.token[call] = token;
    calls.callerInstance[call] = callerInstance;
    calls.targetInstance[call] = targetInstance;
    calls.attempts[call] = 0;
    calls.newestAttempt[call] = NONE;
    calls.timer[call] = NONE;
    this.callCount++;
    if (this.opened.length > 0) notify(this.opened, call, parent);
    this.attempt(call);
  }

  /** Sends a further attempt beside those that are unanswered, if a retry would be allowed. */
  overlap(call: CallId): void {
    if (this.calls.timer[call] === NONE) this.tryRetry(call, TIMEOUT);
  }

  /** Ends a call now, with TIMEOUT for a deadline or with CANCELLED. */
  abort(call: CallId, outcome: Outcome): void {
    this.finish(call, outcome, outcome);
  }

  reply(request: RequestId, outcome: Outcome): void {
    const { requests } = this;
    if (requests.call[request] === NONE) this.discard(request);
    else if (outcome === NO_ANSWER) requests.phase[request] = LOST;
    else {
      const { network } = this.link;
      requests.phase[request] = REPLYING;
      requests.outcome[request] = outcome;
      if (network === undefined) this.queue.followUp(this.replyArrival, request);
      else this.queue.after(network.nextUs(), this.replyArrival, request);
    }
  }

  private woken(call: CallId): CallId {
    this.calls.timer[call] = NONE;
    return call;
  }

  private attempt(call: CallId): void {
    this.calls.attempts[call]++;
    this.sendUnlessHeld(call);
  }

  private sendUnlessHeld(call: CallId): void {
    if (this.holds.length === 0 || !this.heldBack(call)) this.send(call);
  }

  private heldBack(call: CallId): boolean {
    let holdUs = 0;
    for (const hold of this.holds) holdUs = Math.max(holdUs, hold(call));
    if (holdUs === 0) return false;
    this.calls.timer[call] = this.queue.after(holdUs, this.holdEnd, call);
    if (this.held.length > 0) notify(this.held, call, holdUs);
    return true;
  }

  private send(call: CallId): void {
    const { calls, requests, queue } = this;
    if (this.route !== undefined) calls.targetInstance[call] = this.route(call);
    if (this.attemptVetoes.length > 0 && this.vetoed(this.attemptVetoes, call, 0)) {
      if (calls.newestAttempt[call] === NONE) calls.timer[call] = queue.after(0, this.refusal, call);
      return;
    }
    let flags = calls.flags[call] & INHERITED;
    if (calls.attempts[call] > 1) {
      flags |= REPEAT | RETRY;
      this.retryCount++;
    }
    this.attemptCount++;
    const instance = calls.targetInstance[call];
    const request = requests.attempts.open();
    requests.phase[request] = TRAVELLING;
    requests.flags[request] = flags;
    requests.instance[request] = instance;
    requests.startedAtUs[request] = queue.nowUs;
    requests.origin[request] = this.id;
    requests.call[request] = call;
    requests.sibling[request] = calls.newestAttempt[call];
    requests.workUs[request] = 0;
    requests.timeoutTimer[request] = NONE;
    calls.newestAttempt[call] = request;
    if (this.sent.length > 0) notify(this.sent, call, request);
    const { target, network } = this.link;
    target.expect(instance, flags);
    // The timeout is set before anything that could tie with it, and not at all for a rejection that takes no time.
    const turnedAway = network === undefined && target.turnsAway(request);
    if (turnedAway && requests.phase[request] === REPLYING) return;
    if (this.timeoutUs < Infinity) requests.timeoutTimer[request] = queue.after(this.timeoutUs, this.timeout, request);
    if (network !== undefined) requests.timer[request] = queue.after(network.nextUs(), this.arrival, request);
    else if (!turnedAway) target.admit(request);
  }

  private vetoed(vetoes: readonly Veto[], call: CallId, waitUs: Micros): boolean {
    for (let i = 0; i < vetoes.length; i++) {
      if (vetoes[i].allows(call, waitUs)) continue;
      vetoes[i].tally.count++;
      for (const listener of this.refused) {
        listener(call, vetoes[i].tally.name, vetoes === this.retryVetoes ? "retry" : "attempt");
      }
      return true;
    }
    return false;
  }

  private replyArrived(request: RequestId): void {
    const call = this.requests.call[request];
    if (call === NONE) {
      this.discard(request);
      return;
    }
    const outcome = this.requests.outcome[request];
    this.settle(call, request, outcome);
    this.world.closeRequest(request);
    if (statusOf(outcome) === OK) this.finish(call, outcome, CANCELLED);
    else this.failed(call, outcome);
  }

  private timedOut(request: RequestId): void {
    const call = this.requests.call[request];
    this.requests.timeoutTimer[request] = NONE;
    this.leave(call, request, TIMEOUT);
    this.failed(call, TIMEOUT);
  }

  private settle(call: CallId, request: RequestId, outcome: Outcome): void {
    const { requests, calls } = this;
    if (requests.timeoutTimer[request] !== NONE) this.queue.cancel(requests.timeoutTimer[request]);
    let newer = calls.newestAttempt[call];
    if (newer === request) calls.newestAttempt[call] = requests.sibling[request];
    else {
      while (requests.sibling[newer] !== request) newer = requests.sibling[newer];
      requests.sibling[newer] = requests.sibling[request];
    }
    if (this.settled.length > 0) notify(this.settled, call, request, outcome);
  }

  /** Stops waiting for an attempt. Unless the link cancels, the target does not know, and carries on. */
  private leave(call: CallId, request: RequestId, outcome: Outcome): void {
    const { requests } = this;
    if (outcome === TIMEOUT) this.timeoutCount++;
    this.settle(call, request, outcome);
    requests.call[request] = NONE;
    const phase = requests.phase[request];
    if (phase === LOST) this.discard(request);
    else if (!this.link.cancels || phase === REPLYING) return;
    else if (phase === TRAVELLING) {
      this.queue.cancel(requests.timer[request]);
      this.discard(request);
    } else this.link.target.stop(request, CANCELLED);
  }

  private discard(request: RequestId): void {
    this.link.target.wasted(request);
    this.world.closeRequest(request);
  }

  private failed(call: CallId, outcome: Outcome): void {
    const { calls } = this;
    if (this.retryable[statusOf(outcome)] === 1 && (outcome & FINAL) === 0) {
      // With hedging, another copy may be about to go, or may still answer.
      if (calls.timer[call] !== NONE || this.tryRetry(call, outcome) || calls.newestAttempt[call] !== NONE) return;
    }
    // A conflict is most likely with the call's own other copy, which holds its idempotency key.
    if (statusOf(outcome) !== 409 || calls.newestAttempt[call] === NONE) this.finish(call, outcome, CANCELLED);
  }

  private tryRetry(call: CallId, outcome: Outcome): boolean {
    const { calls, retry } = this;
    const made = calls.attempts[call];
    if (made >= this.mostAttempts) return false;
    retry.status = statusOf(outcome);
    const waitUs = this.wait === undefined ? 0 : this.plannedWaitUs(this.wait, call, outcome);
    if (this.retryVetoes.length > 0 && this.vetoed(this.retryVetoes, call, waitUs)) return false;

    if (this.retryGranted.length > 0) notify(this.retryGranted, call, waitUs);
    if (waitUs === 0) this.attempt(call);
    else calls.timer[call] = this.queue.after(waitUs, this.backoffEnd, call);
    return true;
  }

  private plannedWaitUs(wait: Wait, call: CallId, outcome: Outcome): Micros {
    const { calls, retry } = this;
    retry.number = calls.attempts[call];
    const remembers = (calls.flags[call] & REMEMBERS) !== 0;
    retry.memory = remembers ? calls.waitMemory[call] : 0;
    if (outcome < 1 << RETRY_AFTER_SHIFT) retry.retryAfterUs = -1;
    const waitUs = wait(retry);
    if (remembers || retry.memory !== 0) {
      calls.flags[call] |= REMEMBERS;
      calls.waitMemory[call] = retry.memory;
    }
    return waitUs;
  }

  /** `leftAs` is how any attempts that are still unanswered end. */
  private finish(call: CallId, outcome: Outcome, leftAs: Outcome): void {
    const { calls } = this;
    if (calls.timer[call] !== NONE) this.queue.cancel(calls.timer[call]);
    while (calls.newestAttempt[call] !== NONE) this.leave(call, calls.newestAttempt[call], leftAs);
    if (this.closed.length > 0) notify(this.closed, call, outcome);
    const token = calls.token[call];
    calls.supply.close(call);
    if (statusOf(outcome) === OK || outcome === CANCELLED) this.ended(token, outcome);
    else {
      this.failureCount++;
      this.ended(token, outcome | this.failureMarks);
    }
  }
}
