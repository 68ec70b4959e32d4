import * as v from "valibot";
import { fillExponential } from "../kernel/exponential.js";
import type { Problem } from "../kernel/problem.js";
import { fillStandardNormal, type Random } from "../kernel/random.js";
import { Sampler } from "../kernel/sampler.js";
import type { Micros } from "../kernel/time.js";
import { percentileKeys, percentilePoints, percentileProblems, percentileTime } from "./percentiles.js";
import { converted, either, type Field, isMapping, type Keys, kinds, required, ruled } from "./structure.js";
import { duration, positiveDuration } from "./values.js";

/** A duration, or a distribution of them. */
export type Time =
  | { kind: "fixed"; value: Micros }
  | { kind: "exponential"; mean: Micros }
  | { kind: "uniform"; min: Micros; max: Micros }
  | { kind: "normal"; mean: Micros; sd: Micros }
  | { kind: "lognormal"; p50: Micros; p99: Micros }
  | ({ kind: "percentiles" } & Partial<Record<keyof typeof percentileKeys, Micros>>);

interface Distribution<Spec> {
  readonly keys: Keys;
  problems?(spec: Spec): Iterable<Problem>;
  meanUs(spec: Spec): number;
  /** What fills a batch of draws, or the one value that they all have. */
  filler(spec: Spec, random: Random): Micros | ((batchUs: Float64Array) => void);
}

const NORMAL_P99 = 2.3263478740408408;

const DISTRIBUTIONS: { [Kind in Time["kind"]]: Distribution<Extract<Time, { kind: Kind }>> } = {
  fixed: {
    keys: { value: required(duration, "The duration.") },
    meanUs: ({ value }) => value,
    filler: ({ value }) => value,
  },
  exponential: {
    keys: { mean: required(duration, "The mean.") },
    meanUs: ({ mean }) => mean,
    filler:
      ({ mean }, random) =>
      (batchUs) =>
        fillExponential(batchUs, mean, random),
  },
  uniform: {
    keys: { min: required(duration, "The shortest."), max: required(duration, "The longest.") },
    problems: ({ min, max }) => (max < min ? [{ path: ["max"], message: "max is below min" }] : []),
    meanUs: ({ min, max }) => (min + max) / 2,
    filler:
      ({ min, max }, random) =>
      (batchUs) => {
        for (let i = 0; i < batchUs.length; i++) batchUs[i] = min + (max - min) * random();
      },
  },
  normal: {
    keys: {
      mean: required(duration, "The mean, before draws below 0 are raised to 0."),
      sd: required(duration, "The standard deviation."),
    },
    meanUs: ({ mean, sd }) => (sd === 0 ? mean : sd * meanAboveZero(mean / sd)),
    filler:
      ({ mean, sd }, random) =>
      (batchUs) => {
        fillStandardNormal(batchUs, random);
        for (let i = 0; i < batchUs.length; i++) batchUs[i] = Math.max(0, mean + sd * batchUs[i]);
      },
  },
  lognormal: {
    keys: { p50: required(positiveDuration, "The median."), p99: required(positiveDuration, "The 99th percentile.") },
    problems: ({ p50, p99 }) => (p99 < p50 ? [{ path: ["p99"], message: "p99 is below p50" }] : []),
    meanUs: ({ p50, p99 }) => p50 * Math.exp((Math.log(p99 / p50) / NORMAL_P99) ** 2 / 2),
    filler: ({ p50, p99 }, random) => {
      const sigma = Math.log(p99 / p50) / NORMAL_P99;
      return (batchUs) => {
        fillStandardNormal(batchUs, random);
        for (let i = 0; i < batchUs.length; i++) batchUs[i] = p50 * Math.exp(sigma * batchUs[i]);
      };
    },
  },
  percentiles: {
    keys: percentileKeys,
    problems: percentileProblems,
    meanUs: (spec) =>
      percentilePoints(spec).reduce((sum, { share, us }, i, points) => {
        const before = points[i - 1] ?? points[0];
        return sum + (share - before.share) * (us === before.us ? us : (us - before.us) / Math.log(us / before.us));
      }, 0),
    filler: (spec, random) => {
      const points = percentilePoints(spec);
      return (batchUs) => {
        for (let i = 0; i < batchUs.length; i++) batchUs[i] = percentileTime(points, random());
      };
    },
  },
};

/** The mean of max(0, z + N(0, 1)), by the midpoint rule. */
function meanAboveZero(z: number): number {
  const step = 0.01;
  let sum = 0;
  for (let x = -8 + step / 2; x < 8; x += step) sum += Math.max(0, z + x) * Math.exp((-x * x) / 2);
  return (sum * step) / Math.sqrt(2 * Math.PI);
}

function distributionOf(time: Time): Distribution<Time> {
  return DISTRIBUTIONS[time.kind] as Distribution<Time>;
}

const fixedTime = converted(duration, (value): Time => ({ kind: "fixed", value }));
const distribution = ruled(
  kinds<Time>(Object.entries(DISTRIBUTIONS).map(([kind, { keys }]) => [kind, keys])),
  (spec) => distributionOf(spec).problems?.(spec) ?? [],
);

export const time: Field<Time> = either([duration, v.lazy(() => distribution)], (input) =>
  isMapping(input) ? distribution : fixedTime,
);

export function meanUs(spec: Time): number {
  return distributionOf(spec).meanUs(spec);
}

export function sampler(spec: Time, random: Random): Sampler {
  return new Sampler(distributionOf(spec).filler(spec, random));
}
