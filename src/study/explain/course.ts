import { type Status, TIMEOUT } from "../../fields/status.js";
import type { Micros } from "../../kernel/time.js";
import { asHttp } from "../../model/call/relay.js";
import type { Hop } from "./call-graph.js";
import type { Layer } from "./layers.js";
import { remembered } from "./remembered.js";
import { type Luck, repeated } from "./waits.js";

/** How the target fails every attempt: as in an `outage`, with an immediate 503, or as in a `blackhole`. */
export type Failure = "outage" | "blackhole";

/** How one call goes from its start until it gives up. */
export interface Course {
  /** Attempts that reach the network. */
  readonly attempts: number;
  readonly lastSentUs: Micros;
  readonly endUs: Micros;
  readonly status: Status;
  readonly final: boolean;
  /** Whether a time limit ended some layer's attempts before it had made them all. */
  readonly cutShort: boolean;
}

/** Works out a call through all the layers of its hop, with no budget or breaker in the way. */
export function courseOf(hop: Hop, failure: Failure, luck: Luck): Course {
  /** `limitUs` is when the layer above stops waiting. */
  function from(index: number, limitUs: Micros): Course {
    const layer = hop.layers[index];
    if (!layer) {
      const endUs = failure === "outage" ? hop.roundTripUs : Infinity;
      return endedAt(limitUs, { attempts: 1, lastSentUs: 0, endUs, status: 503, final: false, cutShort: false });
    }
    const { timeout, deadline, hedge, retry, proxy } = layer.spec;
    const stopUs = Math.min(limitUs, deadline);
    const attemptFor = remembered((forUs: Micros) => from(index + 1, forUs));
    const attempt: Attempt = (leftUs) => attemptFor(Math.min(timeout, leftUs));
    // A layer that knows when it will be stopped gives up at once on a retry that could not start by then.
    const knownUs = hop.call.propagateDeadline ? stopUs : deadline;
    const own = hedge ? hedged(layer, attempt, stopUs) : retried(layer, attempt, stopUs, knownUs, luck);
    const ended = endedAt(deadline, own);
    const status = proxy ? asHttp(ended.status) : ended.status;
    return endedAt(limitUs, { ...ended, status, final: ended.final || retry.owner });
  }
  return from(0, Infinity);
}

function endedAt(limitUs: Micros, course: Course): Course {
  return course.endUs < limitUs ? course : { ...course, endUs: limitUs, status: TIMEOUT, final: false };
}

function isRetried({ retries }: Layer, { status, final }: Course): boolean {
  return retries[status] === 1 && !final;
}

/** One attempt of a layer, when its call has this long left. */
type Attempt = (leftUs: Micros) => Course;

function retried(layer: Layer, attempt: Attempt, stopUs: Micros, knownUs: Micros, luck: Luck): Course {
  const each = attempt(stopUs);
  const waits = layer.waitsAfter(each.status)[luck];
  const made = isRetried(layer, each) ? waits.attemptsBefore(stopUs, each.endUs, layer.attempts) : 1;
  if (made === Infinity) return { ...each, attempts: Infinity, lastSentUs: Infinity, endUs: Infinity };
  const startUs = waits.startUs(made, each.endUs);
  const last = stopUs === Infinity ? each : attempt(stopUs - startUs);
  const wantsMore = made < layer.attempts && isRetried(layer, last) && last.endUs < Infinity;
  const nextUs = startUs + last.endUs + (wantsMore ? waits.beforeUs(made) : 0);
  return {
    ...last,
    attempts: repeated(made - 1, each.attempts) + last.attempts,
    lastSentUs: startUs + last.lastSentUs,
    endUs: nextUs < knownUs ? nextUs : startUs + last.endUs,
    cutShort: each.cutShort || last.cutShort || wantsMore,
  };
}

/** A copy goes when the one before has had its time, and at once for each failure that is retried. */
function hedged(layer: Layer, attempt: Attempt, stopUs: Micros): Course {
  const each = attempt(stopUs);
  const afterUs = layer.spec.hedge?.after as Micros;
  const goesOn = isRetried(layer, each);
  const untilUs = goesOn ? stopUs : Math.min(stopUs, each.endUs);
  const startsUs = [0];
  for (let failures = 0; startsUs.length < layer.attempts; ) {
    const impatienceUs = startsUs[startsUs.length - 1] + afterUs;
    const failureUs = startsUs[failures] + each.endUs;
    if (Math.min(impatienceUs, failureUs) >= untilUs) break;
    if (failureUs <= impatienceUs) failures++;
    startsUs.push(Math.min(impatienceUs, failureUs));
  }
  const lastStartUs = startsUs[startsUs.length - 1];
  const copies = startsUs.map((startUs) => attempt(untilUs - startUs));
  return {
    ...each,
    attempts: copies.reduce((total, { attempts }) => total + attempts, 0),
    lastSentUs: Math.max(...copies.map(({ lastSentUs }, index) => startsUs[index] + lastSentUs)),
    endUs: goesOn ? lastStartUs + each.endUs : each.endUs,
    cutShort: each.cutShort || (goesOn && startsUs.length < layer.attempts),
  };
}
