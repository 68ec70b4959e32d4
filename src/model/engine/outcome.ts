import type { Status } from "../../fields/status.js";

/** A status, with marks in the bits above it. A plain status is an outcome with no marks. */
export type Outcome = number;

/** From a hook: no objection, carry on. */
export const PROCEED: Outcome = 0;
/** From a hook: the caller will never hear back. */
export const NO_ANSWER: Outcome = 5;

/** "Do not retry": a layer below owns the retries. */
export const FINAL = 1 << 10;
/** A success that rests on a fallback. */
export const DEGRADED = 1 << 11;
/** Given by something in front of the service, which never saw the request. */
export const IN_FRONT = 1 << 12;
/** The bits from here up say which Retry-After header the answer carries; 0 for none. */
export const RETRY_AFTER_SHIFT = 13;

/** Whether a request that ended like this cost the service anything: work, a log line, money. */
export function reachedService(outcome: Outcome): boolean {
  return outcome !== NO_ANSWER && (outcome & IN_FRONT) === 0;
}

export function statusOf(outcome: Outcome): Status {
  return outcome & 1023;
}
