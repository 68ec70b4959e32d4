import type { Micros } from "../../kernel/time.js";
import { defineTraffic, fromAndUntil } from "./source.js";
import { loadOfCurve, type RateCurve, sendAlongCurve } from "./varying.js";

/** What the loader reads from `file` and adds to the source as `series`. Each rate holds until the next edge. */
export interface RateSeries {
  /** From 0, rising; one more than there are rates. */
  readonly edgesUs: Float64Array;
  readonly perSecond: Float64Array;
}

function curveOf({ scale, from, series }: { scale: number; from: Micros; series?: RateSeries }): RateCurve {
  if (!series) throw new TypeError("replay traffic has no series: load the scenario with loadScenario");
  const rate = (piece: number): number => series.perSecond[piece] * scale;
  return {
    pieces: series.perSecond.length,
    edgeUs: (piece) => from + series.edgesUs[piece],
    startRate: rate,
    endRate: rate,
  };
}

/** Poisson traffic that follows a measured rate, and stops where the measurements do. */
export const replayTraffic = defineTraffic({
  kind: "replay",
  options: (f) => ({
    file: f.required(f.text, "A CSV file or a Prometheus range query's JSON, relative to the scenario."),
    scale: f.defaulted(f.number(0, 1e6), 1, "Multiplies every rate."),
    from: fromAndUntil.from,
  }),
  load: (options, durationUs) => loadOfCurve(curveOf(options), durationUs),
  create: (options, context) => sendAlongCurve(context, curveOf(options)),
});
