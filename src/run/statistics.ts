import { sum } from "../metrics/arithmetic.js";

export type Interval = readonly [low: number, high: number];

/** What a sample of seeds says about a mean. */
export interface Estimate {
  /** Over the values that are defined; null if none is. */
  readonly mean: number | null;
  /** Student's 95% interval for the mean; null with fewer than two values. */
  readonly interval: Interval | null;
  /** How many values were defined. */
  readonly defined: number;
}

// biome-ignore format: ten degrees of freedom to a line
const T_975 = [
  12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.306, 2.2622, 2.2281,
  2.201, 2.1788, 2.1604, 2.1448, 2.1314, 2.1199, 2.1098, 2.1009, 2.093, 2.086,
];
const Z_975 = 1.959964;

/** The half-width of a two-sided 95% interval, in standard errors. Past the table, Fisher's expansion is as exact. */
export function tCritical95(degreesOfFreedom: number): number {
  const n = degreesOfFreedom;
  return T_975[n - 1] ?? Z_975 + 2.372271 / n + 2.822499 / (n * n) + 2.55585 / (n * n * n);
}

/** Taken about the first value, so that equal values give exactly that value. */
export function mean(values: readonly number[]): number {
  return values[0] + sum(values.map((value) => value - values[0])) / values.length;
}

export function estimate(sample: readonly (number | null)[]): Estimate {
  const values = sample.filter((value) => value !== null);
  const defined = values.length;
  if (defined < 2) return { mean: values[0] ?? null, interval: null, defined };
  const centre = mean(values);
  const variance = sum(values.map((value) => (value - centre) * (value - centre))) / (defined - 1);
  const halfWidth = tCritical95(defined - 1) * Math.sqrt(variance / defined);
  return { mean: centre, interval: [centre - halfWidth, centre + halfWidth], defined };
}

/** `a − b`, seed by seed, over the seeds in which both are defined. */
export function pairedDifference(a: readonly (number | null)[], b: readonly (number | null)[]): Estimate {
  return estimate(a.map((value, i) => (value === null || b[i] === null ? null : value - b[i])));
}

/** Whether chance is ruled out as the cause of a difference. One seed never rules it out. */
export function differsFromZero({ interval }: Estimate): boolean {
  return interval !== null && (interval[0] > 0 || interval[1] < 0);
}
