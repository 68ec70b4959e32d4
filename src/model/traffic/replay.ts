import { defaulted, list, optional, required, type ValuesOf } from "../../fields/structure.js";
import { number, oneOf, positiveDuration, text } from "../../fields/values.js";
import type { Micros } from "../../kernel/time.js";
import { defineTraffic, fromAndUntil } from "./source.js";
import { loadOfCurve, type RateCurve, sendAlongCurve } from "./varying.js";

/** What the loader reads from `file` and adds to the source as `series`. Each rate holds until the next edge. */
export interface RateSeries {
  /** From 0, rising; one more than there are rates. */
  readonly edgesUs: Float64Array;
  readonly perSecond: Float64Array;
}

const replayKeys = {
  file: required(text, "A CSV file or a Prometheus range query's JSON, relative to the scenario."),
  scale: defaulted(number(0, 1e6), 1, "Multiplies every rate."),
  from: fromAndUntil.from,
  per: optional(
    positiveDuration,
    "The time that each value counts requests over: 1s for a rate, 1m for a minute's sum.",
  ),
  column: optional(
    list(text, 1),
    'The column or series to read, by name or position. Several are added up; "*" is all.',
  ),
  timeColumn: optional(text, "The column that holds the time, by name or position."),
  timeUnit: optional(oneOf(["s", "ms", "us", "ns", "min", "h", "d"]), "The unit of times that are plain numbers."),
  dateOrder: optional(oneOf(["day-first", "month-first"]), "How to read a date such as 01/02/2024."),
  decimal: optional(oneOf(["point", "comma"]), "The decimal mark, for a number such as 1,250."),
  gaps: optional(oneOf(["hold", "zero"]), "Where measurements are missing: hold the rate before, or send nothing."),
};

export type ReplayOptions = ValuesOf<typeof replayKeys>;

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
  options: () => replayKeys,
  load: (options, durationUs) => loadOfCurve(curveOf(options), durationUs),
  create: (options, context) => sendAlongCurve(context, curveOf(options)),
});
