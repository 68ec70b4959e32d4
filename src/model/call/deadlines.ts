import { TIMEOUT } from "../../fields/status.js";
import { NONE } from "../../kernel/rows.js";
import { wholeUs } from "../../kernel/sampler.js";
import type { Micros } from "../../kernel/time.js";
import type { CallSite } from "../engine/call-site.js";
import { PROCEED } from "../engine/outcome.js";
import type { Service } from "../engine/service.js";
import type { World } from "../engine/world.js";

/** When each request's caller said that it would give up; Infinity where it did not say. */
export class InheritedDeadlines {
  readonly requests: { deadlineUs: Float64Array };
  private readonly world: World;

  constructor(world: World) {
    this.world = world;
    this.requests = world.requests.attach({ deadlineUs: new Float64Array(0) });
    world.rootOpened.push((root) => {
      this.requests.deadlineUs[root] = Infinity;
    });
  }

  /** Has a service drop a request whose deadline has passed by the time it reaches a worker. */
  enforceAt(service: Service): void {
    service.workerScreens.push({
      tally: service.rejections.named("expired"),
      check: (request) => (this.requests.deadlineUs[request] <= this.world.queue.nowUs ? 504 : PROCEED),
    });
  }
}

class CallDeadlines {
  readonly calls: { deadlineUs: Float64Array; timer: Int32Array; inherited: Uint8Array };

  constructor(world: World) {
    this.calls = world.calls.attach({
      deadlineUs: new Float64Array(0),
      timer: new Int32Array(0),
      inherited: new Uint8Array(0),
    });
  }
}

/**
 * Ends a call at its deadline, and gives up at once on a retry that could not start before it.
 * Where the scenario propagates deadlines, `inherited` is given, and one that a request came with is passed on down.
 */
export function installDeadline(
  world: World,
  site: CallSite,
  limitUs: Micros,
  propagates: boolean,
  inherited: InheritedDeadlines | undefined,
): void {
  const { queue } = world;
  const { calls } = world.part(CallDeadlines);
  const expiry = queue.on(site.path, (call) => {
    calls.timer[call] = NONE;
    site.abort(call, TIMEOUT);
  });
  site.opened.push((call, parent) => {
    const parentUs = inherited ? inherited.requests.deadlineUs[parent] : Infinity;
    const deadlineUs = Math.min(parentUs, queue.nowUs + limitUs);
    calls.deadlineUs[call] = deadlineUs;
    calls.inherited[call] = parentUs < Infinity ? 1 : 0;
    calls.timer[call] =
      deadlineUs === Infinity ? NONE : queue.after(wholeUs(Math.max(0, deadlineUs - queue.nowUs)), expiry, call);
  });
  site.closed.push((call) => {
    if (calls.timer[call] !== NONE) queue.cancel(calls.timer[call]);
  });
  const veto = {
    tally: site.refusals.named("deadline"),
    allows: (call: number, waitUs: Micros): boolean => queue.nowUs + waitUs < calls.deadlineUs[call],
  };
  site.retryVetoes.push(veto);
  if (!inherited) return;
  site.attemptVetoes.push(veto);
  site.sent.push((call, request) => {
    inherited.requests.deadlineUs[request] =
      propagates || calls.inherited[call] === 1
        ? Math.min(calls.deadlineUs[call], queue.nowUs + site.timeoutUs)
        : Infinity;
  });
}
