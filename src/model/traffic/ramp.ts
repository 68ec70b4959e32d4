import type { Micros } from "../../kernel/time.js";
import { defineTraffic, fromAndUntil } from "./source.js";
import { loadOfCurve, type RateCurve, sendAlongCurve } from "./varying.js";

function curveOf({ points, until }: { points: { at: Micros; rate: number }[]; until: Micros }): RateCurve {
  return {
    pieces: points.length,
    edgeUs: (piece) => points[piece]?.at ?? until,
    startRate: (piece) => points[piece].rate,
    endRate: (piece) => (points[piece + 1] ?? points[piece]).rate,
  };
}

/** Poisson traffic that starts at the first point, moves in straight lines between them, and holds the last rate. */
export const rampTraffic = defineTraffic({
  kind: "ramp",
  options: (f) => ({
    points: f.required(
      f.list(f.mapping({ at: f.required(f.duration, "When."), rate: f.required(f.rate, "The rate then.") }), 1),
      "Rates at rising times. Two at the same time make a step.",
    ),
    until: fromAndUntil.until,
  }),
  *problems({ points, until }) {
    for (const [index, { at }] of points.entries()) {
      if (index > 0 && at < points[index - 1].at) {
        yield { path: ["points", index, "at"], message: "this point is earlier than the one before it" };
      }
    }
    if (until < points[points.length - 1].at) yield { path: ["until"], message: "until is before the last point" };
  },
  load: (options, durationUs) => loadOfCurve(curveOf(options), durationUs),
  create: (options, context) => sendAlongCurve(context, curveOf(options)),
});
