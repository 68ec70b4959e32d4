import { Rows } from "../../kernel/rows.js";

export type RequestId = number;
export type CallId = number;

/** What a request row is, and where it has got to. */
export const CLOSED = 0;
export const TRAVELLING = 1;
export const QUEUED = 2;
export const WORKING = 3;
export const CALLING = 4;
export const REPLYING = 5;
/** Swallowed: it stays only so that its caller can time out. */
export const LOST = 6;
/** This and the next are roots. */
export const OPERATING = 7;
/** Any other root: a message, a delivery, or a user due to resubmit. */
export const HELD = 8;

/** Exists because of a retry, hedge or redelivery, at this layer or above. */
export const REPEAT = 1;
/** Exists because a user tried again. */
export const RESUBMITTED = 2;
/** Passed down to all that a request causes. With neither, it would have been sent even if nothing failed. */
export const INHERITED = REPEAT | RESUBMITTED;
/** Not its own call's first attempt. */
export const RETRY = 4;
/** One of its calls fell back. */
export const FELL_BACK = 8;

/** For a call: its wait has left something in `waitMemory`, which is otherwise never touched. */
export const REMEMBERS = 16;

/**
 * Anything that can make calls. An attempt is one from being sent until its reply arrives or is dropped.
 * A root (an operation, a message, a delivery) has no call above it.
 */
export class Requests extends Rows {
  readonly attempts = this.newSupply();
  readonly roots = this.newSupply();
  phase = new Uint8Array(0);
  flags = new Uint8Array(0);
  /** The instance that runs it. */
  instance = new Int32Array(0);
  startedAtUs = new Float64Array(0);
  /** For an attempt, the call site that sent it; for an operation, its client. */
  origin = new Int32Array(0);
  /** The call that waits for it; NONE once the caller has left. */
  call = new Int32Array(0);
  /** The next attempt that the same call still waits for. */
  sibling = new Int32Array(0);
  /** Ends the phase. */
  timer = new Int32Array(0);
  timeoutTimer = new Int32Array(0);
  outcome = new Int32Array(0);
  /** While it holds a worker, when it got it; afterwards, how long it held it. */
  workUs = new Float64Array(0);
  next = new Int32Array(0);
  previous = new Int32Array(0);
}

/** One row a call. Its retries reuse the row. */
export class Calls extends Rows {
  readonly supply = this.newSupply();
  flags = new Uint8Array(0);
  /** Handed back with the outcome: the request, or the join, that waits for it. */
  token = new Int32Array(0);
  callerInstance = new Int32Array(0);
  /** The target of its latest attempt. */
  targetInstance = new Int32Array(0);
  /** Sent or refused. */
  attempts = new Int32Array(0);
  /** The newest attempt that it waits for. */
  newestAttempt = new Int32Array(0);
  /** Runs while it backs off, is held back, or has just been refused. */
  timer = new Int32Array(0);

  waitMemory = new Float64Array(0);
}
