import { type Micros, SECOND } from "../../kernel/time.js";
import { sum } from "../../metrics/arithmetic.js";
import type { Analysis } from "./analysis.js";
import type { Hop, Node } from "./call-graph.js";
import { type Course, courseOf, type Failure } from "./course.js";
import type { CallCourse, ExplainedWaits, SlaFit, TimeRange } from "./explanation.js";
import type { Layer } from "./layers.js";
import { attemptsThatFit } from "./patience.js";

const WAITS_LISTED = 6;

export function explainCourse(hop: Hop, failure: Failure): CallCourse {
  const courses = (["shortest", "middling", "longest"] as const).map((luck) => courseOf(hop, failure, luck));
  function rangeOf(key: keyof Course & `${string}Us`): TimeRange {
    const [least, typical, most] = courses.map((course) => course[key] / SECOND);
    const jittered = hop.layers.some((layer) => layer.attempts > 1 && isJittered(layer));
    return { typical, range: jittered && courses.some(({ cutShort }) => cutShort) ? null : [least, most] };
  }
  return { attempts: courses[1].attempts, givesUpAfter: rangeOf("endUs"), ridesOut: rangeOf("lastSentUs") };
}

function isJittered({ waitsAfter, attempts }: Layer): boolean {
  const { shortest, longest } = waitsAfter(503);
  const retries = Math.min(attempts - 1, WAITS_LISTED);
  return shortest.totalUs(retries) !== longest.totalUs(retries);
}

/** Null for a layer that never waits. */
export function explainWaits({ waits, attempts }: Layer): ExplainedWaits | null {
  const length = Math.min(attempts - 1, WAITS_LISTED);
  if (waits.longest.totalUs(length) === 0) return null;
  return {
    first: Array.from({ length }, (_, index) => waits.middling.beforeUs(index + 1) / SECOND),
    total: [waits.shortest.totalUs(length) / SECOND, waits.longest.totalUs(length) / SECOND],
  };
}

/** The longest that all of a node's calls can keep one of its requests. */
export function longestCallsUs({ hops }: Node): Micros {
  const stagesUs: Micros[] = [];
  for (const { stage, layers, call, to, roundTripUs } of hops) {
    // A queue always answers at once.
    const callUs =
      to.section === "queues" && layers[0].longestCallUs === Infinity ? roundTripUs : layers[0].longestCallUs;
    stagesUs[stage] = Math.max(stagesUs[stage] ?? 0, call.probability > 0 ? callUs : 0);
  }
  return sum(stagesUs);
}

/** Null where nobody above sets a limit. */
export function slaFit({ slas, times }: Analysis, hop: Hop, layer: Layer): SlaFit | null {
  const { deadline } = layer.spec;
  const above = slas.atLayer(hop, layer);
  const own = { path: [...layer.path, "deadline"], wholeUs: deadline, leftUs: deadline };
  const { path, wholeUs, leftUs } = above && above.leftUs <= deadline ? above : own;
  if (leftUs === Infinity) return null;
  const bounded = layer.longestAttemptUs < Infinity;
  const attemptUs = bounded ? layer.longestAttemptUs : times.callUs(hop);
  return {
    from: path.join("."),
    limit: wholeUs / SECOND,
    left: Math.max(0, Math.round(leftUs)) / SECOND,
    attempt: Math.round(attemptUs) / SECOND,
    attemptIs: bounded ? "longest" : "mean",
    attempts: attemptsThatFit(layer, attemptUs, leftUs),
  };
}
