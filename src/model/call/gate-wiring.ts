import { wholeUs } from "../../kernel/sampler.js";
import type { Attempt, Gate } from "../../policy/strategy.js";
import type { CallSite } from "../engine/call-site.js";
import { statusOf } from "../engine/outcome.js";
import { type CallId, RETRY } from "../engine/tables.js";
import type { World } from "../engine/world.js";
import type { Slots } from "./slots.js";

export interface Wiring {
  /** What its refusals are counted as. */
  readonly name: string;
  readonly slots: Slots;
  /** Indexed by status: what the gate sees as a failure. */
  readonly failure: Uint8Array;
  /** Which calls it governs, if not all. */
  readonly governs: ((call: CallId) => boolean) | undefined;
}

class RetriedStatus {
  /** What prompted each call's latest retry. */
  readonly retried: { status: Int32Array };

  constructor(world: World) {
    this.retried = world.calls.attach({ status: new Int32Array(0) });
  }
}

/** Connects the methods that a gate has to a site's hooks. */
export function wireGate(world: World, site: CallSite, gate: Gate, { name, slots, failure, governs }: Wiring): void {
  const { calls, requests, queue } = world;
  const { perCaller, perTarget } = slots;
  const slotOf = (call: CallId): number =>
    calls.callerInstance[call] * perCaller + calls.targetInstance[call] * perTarget;
  const tally = site.refusals.named(name);

  function ifGoverned<Hook extends (call: CallId, ...rest: never[]) => unknown>(hook: Hook, otherwise?: unknown): Hook {
    if (!governs) return hook;
    return ((call: CallId, second: never, third: never) =>
      governs(call) ? hook(call, second, third) : otherwise) as Hook;
  }

  if (gate.callStarted) site.opened.push(ifGoverned((call) => gate.callStarted?.(slotOf(call))));
  if (gate.delayUs) site.holds.push(ifGoverned((call) => wholeUs(Math.max(0, gate.delayUs?.(slotOf(call)) || 0)), 0));
  if (gate.allowsAttempt) {
    site.attemptVetoes.push({
      tally,
      allows: ifGoverned((call) => gate.allowsAttempt?.(slotOf(call), calls.attempts[call]) === true, true),
    });
  }
  if (gate.attemptSent) site.sent.push(ifGoverned((call) => gate.attemptSent?.(slotOf(call))));
  if (gate.allowsRetry) {
    const allows = (call: CallId): boolean => gate.allowsRetry?.(slotOf(call), site.retry.status) === true;
    site.retryVetoes.push({ tally, allows: ifGoverned(allows, true) });
  }
  if (gate.retryGranted) {
    site.retryGranted.push(ifGoverned((call) => gate.retryGranted?.(slotOf(call), site.retry.status)));
  }
  if (gate.attemptEnded) {
    const { retried } = world.part(RetriedStatus);
    site.retryGranted.push((call) => {
      retried.status[call] = site.retry.status;
    });
    const attempt: Attempt = { number: 0, status: 0, previousStatus: 0, failed: false, retryable: false, elapsedUs: 0 };
    site.settled.push(
      ifGoverned((call: CallId, request: number, outcome: number) => {
        const status = statusOf(outcome);
        attempt.number = requests.flags[request] & RETRY ? calls.attempts[call] : 1;
        attempt.status = status;
        attempt.previousStatus = attempt.number > 1 ? retried.status[call] : 0;
        attempt.failed = failure[status] === 1;
        attempt.retryable = site.retryable[status] === 1;
        attempt.elapsedUs = queue.nowUs - requests.startedAtUs[request];
        gate.attemptEnded?.(calls.callerInstance[call] * perCaller + requests.instance[request] * perTarget, attempt);
      }),
    );
  }
  if (gate.retryEnded) {
    // A granted retry ends when it is answered, when it is refused after all, or with its call.
    const owed = calls.attach({ retries: new Int32Array(0) });
    const endOne = (call: CallId): void => {
      if (owed.retries[call] === 0) return;
      owed.retries[call]--;
      gate.retryEnded?.(slotOf(call));
    };
    site.retryGranted.push(ifGoverned((call) => void owed.retries[call]++));
    site.settled.push((call, request) => requests.flags[request] & RETRY && endOne(call));
    site.refused.push((call, _, stage) => stage === "attempt" && endOne(call));
    site.closed.push((call) => {
      while (owed.retries[call] > 0) endOne(call);
    });
  }
}
