import { CANCELLED, OK, REFUSED, TIMEOUT } from "../../fields/status.js";
import { NONE } from "../../kernel/rows.js";
import type { CallSpec } from "../../model/call/spec.js";
import type { CallSite } from "../../model/engine/call-site.js";
import { FINAL, type Outcome, statusOf } from "../../model/engine/outcome.js";
import { REPLYING } from "../../model/engine/tables.js";
import type { World } from "../../model/engine/world.js";
import { valueAt } from "../../scenario/paths.js";
import { type Following, outcomeName } from "./notebook.js";
import { reasonInWords } from "./reasons.js";

const DEADLINE_PASSED = "the deadline passed";

/** Why a call ends after this failure, unless a retry is granted or refused. */
function givenUpBecause(site: CallSite, outcome: Outcome): string {
  if (site.retryable[statusOf(outcome)] !== 1) return "that is not retried";
  return outcome & FINAL ? "a layer below owns the retries" : "no attempts are left";
}

/** Writes down the caller's side: each call of one site, with its attempts, waits and refusals. */
export function recordCalls(world: World, site: CallSite, following: Following): void {
  const [name, path] = [String(site.path.at(-1)), site.path.join(".")];
  const { route, optional, fallback } = valueAt(world.scenario, site.path) as Partial<CallSpec>;
  const forgiven = optional ? "it is optional" : fallback ? "its fallback answers" : undefined;

  site.opened.push((call, parentRequest) => {
    const parent = following.requests.get(parentRequest);
    if (!parent) return;
    const [{ book }, holder] = [parent, parent.served ?? parent.step];
    book.endLatest(holder, "work");
    const shard = route === "all" ? { instance: world.calls.targetInstance[call] } : {};
    const step = book.add(holder, "call", name, { path, ...shard });
    if (step) following.calls.set(call, { book, step });
  });
  site.closed.push((call, outcome) => {
    const followed = following.calls.get(call);
    if (!followed) return;
    following.calls.delete(call);
    const { book, step, ending } = followed;
    book.endLatest(step, "wait", "held");
    Object.assign(step, { until: book.now, outcome: outcomeName(outcome) });
    if (statusOf(outcome) === OK || outcome === CANCELLED) return;
    const reason = [ending, forgiven].filter(Boolean).join("; ");
    if (reason) step.reason = reason;
  });
  recordAttempts(world, site, following, name);
  recordPauses(world, site, following, name);
}

function recordAttempts({ requests, calls }: World, site: CallSite, following: Following, name: string): void {
  site.sent.push((call, request) => {
    const followed = following.calls.get(call);
    if (!followed) return;
    const { book } = followed;
    book.endLatest(followed.step, "wait", "held");
    const hedge = requests.sibling[request] === NONE ? {} : { hedge: true };
    const step = book.add(followed.step, "attempt", name, { number: calls.attempts[call], ...hedge });
    if (step) following.requests.set(request, { book, step, hasTimeout: requests.timeoutTimer[request] !== NONE });
  });
  site.settled.push((call, request, outcome) => {
    const [followed, attempt] = [following.calls.get(call), following.requests.get(request)];
    if (attempt) Object.assign(attempt.step, { until: attempt.book.now, outcome: outcomeName(outcome) });
    if (!followed || outcome === CANCELLED) return;
    const timedOut = attempt?.hasTimeout && requests.timeoutTimer[request] === NONE;
    const answered = requests.phase[request] === REPLYING && requests.outcome[request] === outcome;
    const cutOff = outcome === TIMEOUT && !timedOut && !answered;
    followed.ending = !attempt ? undefined : cutOff ? DEADLINE_PASSED : givenUpBecause(site, outcome);
  });
}

function recordPauses({ calls }: World, site: CallSite, following: Following, name: string): void {
  site.retryGranted.push((call, waitUs) => {
    const followed = following.calls.get(call);
    if (!followed) return;
    followed.ending = DEADLINE_PASSED;
    if (waitUs > 0) followed.book.add(followed.step, "wait", name);
  });
  site.held.push((call) => {
    const followed = following.calls.get(call);
    if (!followed || followed.step.steps.at(-1)?.kind === "held") return;
    followed.ending = DEADLINE_PASSED;
    followed.book.endLatest(followed.step, "wait");
    followed.book.add(followed.step, "held", name, { reason: reasonInWords("throttle") });
  });
  site.refused.push((call, cause, stage) => {
    const followed = following.calls.get(call);
    if (!followed) return;
    const { book, step } = followed;
    const number = calls.attempts[call] + (stage === "retry" ? 1 : 0);
    book.endLatest(step, "wait", "held");
    book.add(step, "refusal", name, { until: book.now, number, reason: reasonInWords(cause) });
    // The refusal itself says why the call ends.
    followed.ending = stage === "attempt" && site.retryable[REFUSED] === 1 ? givenUpBecause(site, REFUSED) : undefined;
  });
}
