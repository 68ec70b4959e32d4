import { defaulted, mapping, required } from "../../fields/structure.js";
import { count, duration, positiveDuration, positiveShare } from "../../fields/values.js";
import type { Service } from "../engine/service.js";

export const autoscaleField = mapping({
  max: required(count(1, 100_000), "The most instances. It never goes below the number that it starts with."),
  target: defaulted(positiveShare, "70%", "The share of workers that it aims to keep busy."),
  every: defaulted(positiveDuration, "15s", "How often it decides, on the mean of a sample each second."),
  delay: defaulted(duration, "1m", "How long a new instance takes to arrive."),
  scaleInAfter: defaulted(duration, "5m", "How long fewer instances must have been enough before any is removed."),
});

/** The rule of Kubernetes' horizontal autoscaler: busy workers ÷ target, rounded up. */
export function installAutoscale(service: Service): void {
  const { world, spec } = service;
  if (!spec.autoscale) return;
  const { max, target, every, delay, scaleInAfter } = spec.autoscale;
  const { queue } = world;
  let [busySum, samples, decideAtUs] = [0, 0, every];
  let recentWishes: { atUs: number; instances: number }[] = [];
  let onOrder = 0;
  const arrival = queue.on(service.path, (added) => {
    onOrder -= added;
    service.resize(Math.min(service.instanceSlots, service.instances + added));
  });

  world.secondEnded.push(() => {
    busySum += service.busyTotal;
    samples++;
    if (queue.nowUs < decideAtUs) return;
    const needed = Math.ceil(busySum / samples / (target * service.workersEach) - 1e-9);
    const instances = Math.min(max, Math.max(spec.instances, needed));
    [busySum, samples, decideAtUs] = [0, 0, queue.nowUs + every];
    // Only wishes that no later one matches can matter, so the first is always the highest.
    recentWishes = recentWishes.filter((wish) => wish.atUs > queue.nowUs - scaleInAfter && wish.instances > instances);
    recentWishes.push({ atUs: queue.nowUs, instances });
    const missing = instances - service.instances - onOrder;
    if (missing > 0) {
      onOrder += missing;
      queue.after(delay, arrival, missing);
    } else if (recentWishes[0].instances < service.instances) service.resize(recentWishes[0].instances);
  });
}
