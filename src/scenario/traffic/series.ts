import { writeDuration } from "../../fields/units.js";
import { InputError } from "../../input/error.js";
import { DAY, HOUR, MINUTE, type Micros, SECOND } from "../../kernel/time.js";
import type { RateSeries, ReplayOptions } from "../../model/traffic/replay.js";
import { quoted, type Samples } from "./samples.js";
import { wordsOf } from "./time-units.js";

const MOST_PER_SECOND = 1e9;
const LONGEST_SPAN = 3650 * DAY;
/** A distance between samples of more than this many usual steps means that some are missing. */
const GAP_STEPS = 1.5;

// A unit ends its word, unlike the /m in a URL such as /m/home. A rate() that is multiplied may be anything.
const PERIODS: readonly (readonly [RegExp, Micros])[] = [
  [/(?:\/|\bper) ?(?:m|min|minute)(?=$|[\s)\]])|\b(?:[rq]|req)pm\b/i, MINUTE],
  [/(?:\/|\bper) ?(?:h|hr|hour)(?=$|[\s)\]])/i, HOUR],
  [/(?:\/|\bper) ?(?:s|sec|second)(?=$|[\s)\]])|\b(?:[rqt]|req)ps\b|^ops$|^[^*]*\bi?rate[(\d][^*]*$/i, SECOND],
];
const LONGEST_LABEL = 2_000;
const COUNTED = /\b(?:count|sum|total|increase)\b/i;

export interface Measured {
  readonly series: RateSeries;
  /** What had to be assumed, each to follow the file's name. */
  readonly assumptions: readonly string[];
}

/** The indexes of the samples in order of time, with exact repeats left out. */
function inOrder({ values, locate }: Samples, timesUs: Float64Array): Uint32Array {
  const order = new Uint32Array(timesUs.length).map((_, index) => index);
  if (timesUs.some((time, i) => time < timesUs[i - 1])) order.sort((a, b) => timesUs[a] - timesUs[b] || a - b);
  return order.filter((index, i) => {
    const before = order[i - 1];
    if (i === 0 || timesUs[before] !== timesUs[index]) return true;
    if (Object.is(values[before], values[index])) return false;
    const causes = "Were the seconds cut off, did the clocks change, or are several series listed one under another?";
    throw InputError.at(
      locate(index),
      `this row has the same time as line ${locate(before).line}, and another value. ${causes}`,
    );
  });
}

/** The time that one value stands for. Taking a minute's count for a rate would be wrong sixty times over. */
function periodUs({ labels, locate }: Samples, stepUs: Micros, assumptions: string[]): Micros {
  const stated = labels.map(
    (label) => PERIODS.find(([form]) => form.test(wordsOf(label.slice(0, LONGEST_LABEL))))?.[1],
  );
  if (stated[0] && stated.every((each) => each === stated[0])) return stated[0];
  if (new Set(stated.filter(Boolean)).size > 1) {
    throw InputError.at(locate(0), `the values are in different units: ${labels.slice(0, 12).map(quoted).join(", ")}`);
  }
  if (stepUs === SECOND && !stated.some(Boolean)) return SECOND;
  const advice = `Add per: ${writeDuration(stepUs)} to this traffic if each is a count for its row, or per: 1s if it is a rate`;
  const doubtful = labels.find((label, i) => COUNTED.test(wordsOf(label)) || stated[i]);
  if (doubtful) throw InputError.at(locate(0), `the values of ${quoted(doubtful)} may be counts or rates. ${advice}`);
  assumptions.push(`its values are taken as requests a second. ${advice}`);
  return SECOND;
}

/** The lower median, so that gaps do not widen it. */
function usualStepUs(timesUs: Float64Array, order: Uint32Array): Micros {
  const steps = new Float64Array(order.length - 1).map((_, i) => timesUs[order[i + 1]] - timesUs[order[i]]).sort();
  return steps[(steps.length - 1) >> 1];
}

/** Each value holds from its time until the next, and the last for one usual step. The first sample is time 0. */
export function seriesOf(samples: Samples, file: string, { per, gaps }: ReplayOptions): Measured {
  const { seconds, values, locate } = samples;
  const timesUs = new Float64Array(seconds).map((time) => Math.round((time - seconds[0]) * SECOND));
  const far = timesUs.findIndex((time) => !(Math.abs(time) <= LONGEST_SPAN));
  if (far !== -1) throw InputError.at(locate(far), "this time is more than ten years from the first");
  const order = inOrder(samples, timesUs);
  if (order.length < 2) throw InputError.at(file, "a series needs at least two times. For one rate, use kind: poisson");
  const firstMeasured = order.find((index) => !Number.isNaN(values[index]));
  if (firstMeasured === undefined) throw InputError.at(file, "every value is blank");
  const stepUs = usualStepUs(timesUs, order);
  const assumptions = [...samples.assumptions];
  const toRate = SECOND / (per ?? periodUs(samples, stepUs, assumptions));
  const [edgesUs, perSecond]: number[][] = [[], []];
  const gapsAfter: number[] = [];
  let endUs = 0;
  for (const [i, index] of order.entries()) {
    const [fromUs, rate] = [timesUs[index] - timesUs[order[0]], values[index] * toRate];
    if (rate > MOST_PER_SECOND)
      throw InputError.at(locate(index), `${rate}/s is past the limit of ${MOST_PER_SECOND}/s`);
    const blank = Number.isNaN(rate);
    const skips = timesUs[order[i + 1]] - timesUs[index] > GAP_STEPS * stepUs;
    if (blank || skips) gapsAfter.push(index);
    endUs = fromUs + stepUs;
    edgesUs.push(fromUs);
    perSecond.push(blank ? (gaps === "zero" ? 0 : (perSecond.at(-1) ?? values[firstMeasured] * toRate)) : rate);
    if (!skips || gaps !== "zero") continue;
    edgesUs.push(endUs);
    perSecond.push(0);
  }
  edgesUs.push(endUs);
  if (gapsAfter.length > 0 && !gaps) {
    const { line } = locate(gapsAfter[0]);
    const where = `${gapsAfter.length === 1 ? "one place" : `${gapsAfter.length} places`}${line ? `, from line ${line}` : ""}`;
    assumptions.push(
      `measurements are missing in ${where}, and the rate before is held. Say gaps: hold, or gaps: zero`,
    );
  }
  return { series: { edgesUs: new Float64Array(edgesUs), perSecond: new Float64Array(perSecond) }, assumptions };
}
