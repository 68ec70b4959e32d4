import type { Problem } from "../kernel/problem.js";
import type { Micros } from "../kernel/time.js";
import { optional } from "./structure.js";
import { positiveDuration } from "./values.js";

// biome-ignore format: one line reads best
const SHARES = { min: 0, p1: 0.01, p5: 0.05, p10: 0.1, p25: 0.25, p50: 0.5, p75: 0.75, p80: 0.8, p90: 0.9, p95: 0.95, p98: 0.98, p99: 0.99, p999: 0.999, p9999: 0.9999, max: 1 };
type Name = keyof typeof SHARES;
type Measured = Partial<Record<Name, Micros>>;

export const percentileKeys = Object.fromEntries(
  Object.entries(SHARES).map(([name, share]) => [
    name,
    optional(positiveDuration, `The time that ${Number((share * 100).toFixed(2))}% of requests stay within.`),
  ]),
) as Record<Name, ReturnType<typeof optional<Micros>>>;

interface Point {
  readonly share: number;
  readonly us: number;
}

function given(spec: Measured): (Point & { name: Name })[] {
  return (Object.keys(SHARES) as Name[]).flatMap((name) => {
    const us = spec[name];
    return us === undefined ? [] : [{ name, share: SHARES[name], us }];
  });
}

export function* percentileProblems(spec: Measured): Iterable<Problem> {
  const points = given(spec);
  if (points.length < 2) yield { path: [], message: "give at least two percentiles, such as p50 and p99" };
  for (const [i, { name, us }] of points.entries()) {
    if (i > 0 && us < points[i - 1].us) yield { path: [name], message: `${name} is below ${points[i - 1].name}` };
  }
}

/** From share 0 to 1. Without `min` the fastest is half the lowest given; without `max` the slowest is twice the highest. */
export function percentilePoints(spec: Measured): Point[] {
  const points: Point[] = given(spec).map(({ share, us }) => ({ share, us }));
  if (spec.min === undefined) points.unshift({ share: 0, us: points[0].us / 2 });
  if (spec.max === undefined) points.push({ share: 1, us: points[points.length - 1].us * 2 });
  return points;
}

/** Interpolates on a logarithmic scale, as latencies spread by factors. */
export function percentileTime(points: readonly Point[], share: number): number {
  let above = 1;
  while (points[above].share <= share) above++;
  const low = points[above - 1];
  const high = points[above];
  return low.us * Math.exp((Math.log(high.us / low.us) * (share - low.share)) / (high.share - low.share));
}
