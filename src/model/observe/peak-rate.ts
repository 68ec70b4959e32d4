import { SECOND } from "../../kernel/time.js";
import { growthOf } from "../../metrics/series.js";
import type { World } from "../engine/world.js";

/** Records a running total's rate in each bin as a series, and returns what gives the highest so far. */
export function trackPeakRate(world: World, seriesName: string, readTotal: () => number): () => number {
  const { resolution, duration } = world.scenario;
  // A last bin that is cut short counts as whole, or a handful of attempts in it would look like a spike.
  const binSeconds = Math.min(resolution, duration) / SECOND;
  const growth = growthOf(readTotal);
  const rates = { latest: 0, peak: 0 };
  world.binEnded.push(() => {
    rates.latest = growth() / binSeconds;
    rates.peak = Math.max(rates.peak, rates.latest);
  });
  world.series.level(seriesName, () => rates.latest);
  return () => rates.peak;
}
