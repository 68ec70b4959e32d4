import { type Interval, tCritical95 } from "../run/statistics.js";

const Z = tCritical95(Infinity);

/** Wilson's 95% interval for a chance, from how often it came up. It keeps its width at none and at all. */
export function chanceInterval(hits: number, trials: number): Interval {
  const centre = (hits + (Z * Z) / 2) / (trials + Z * Z);
  const halfWidth = (Z * Math.sqrt((hits * (trials - hits)) / trials + (Z * Z) / 4)) / (trials + Z * Z);
  return [hits === 0 ? 0 : centre - halfWidth, hits === trials ? 1 : centre + halfWidth];
}
