import { fillExponential } from "../../kernel/exponential.js";
import { type Micros, SECOND } from "../../kernel/time.js";
import { type Load, sendArrivals, type TrafficContext } from "./source.js";

/** A rate in consecutive pieces, over each of which it changes in a straight line. Rates are a second. */
export interface RateCurve {
  readonly pieces: number;
  /** Where a piece starts; `edgeUs(pieces)` is where the last one ends. */
  edgeUs(piece: number): Micros;
  startRate(piece: number): number;
  endRate(piece: number): number;
}

export function loadOfCurve(curve: RateCurve, durationUs: Micros): Load {
  let [total, peakRate] = [0, 0];
  const streams: { fromUs: Micros; untilUs: Micros }[] = [];
  for (let piece = 0; piece < curve.pieces && curve.edgeUs(piece) < durationUs; piece++) {
    const [fromUs, untilUs, start] = [curve.edgeUs(piece), curve.edgeUs(piece + 1), curve.startRate(piece)];
    const lengthUs = Math.min(untilUs, durationUs) - fromUs;
    if (lengthUs <= 0) continue;
    const end = start + ((curve.endRate(piece) - start) * lengthUs) / (untilUs - fromUs);
    total += (((start + end) / 2) * lengthUs) / SECOND;
    peakRate = Math.max(peakRate, start, end);
    if (start + end === 0) continue;
    const last = streams.at(-1);
    if (last?.untilUs === fromUs) last.untilUs = untilUs;
    else streams.push({ fromUs, untilUs });
  }
  return { total, peakRate, herd: 0, varies: true, streams };
}

/** Poisson arrivals at a varying rate: each comes when the area under the curve has grown by an exponential draw. */
export function sendAlongCurve(context: TrafficContext, curve: RateCurve): void {
  const random = context.world.random(context.path);
  let piece = 0;
  /** From the start of the piece to the last arrival. */
  let areaUsed = 0;
  sendArrivals(context, "random", Infinity, (timesUs) => {
    fillExponential(timesUs, 1, random);
    let area = areaUsed;
    for (let i = 0; i < timesUs.length; i++) {
      area += timesUs[i];
      timesUs[i] = Infinity;
      for (; piece < curve.pieces; piece++) {
        const [start, end] = [curve.startRate(piece), curve.endRate(piece)];
        const seconds = (curve.edgeUs(piece + 1) - curve.edgeUs(piece)) / SECOND;
        const pieceArea = start + end === 0 ? 0 : ((start + end) / 2) * seconds;
        if (area < pieceArea) {
          // The root of start × t + slope × t² / 2 = area, in the form that holds at a slope of 0.
          const slope = (end - start) / seconds;
          const offset = (2 * area) / (start + Math.sqrt(Math.max(0, start * start + 2 * slope * area))) || 0;
          timesUs[i] = curve.edgeUs(piece) + offset * SECOND;
          break;
        }
        area -= pieceArea;
      }
    }
    areaUsed = area;
  });
}
