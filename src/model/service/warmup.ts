import { defaulted, mapping, required } from "../../fields/structure.js";
import { positiveDuration, positiveShare } from "../../fields/values.js";
import { NONE } from "../../kernel/rows.js";
import type { Service } from "../engine/service.js";

export const warmupField = mapping({
  duration: required(positiveDuration, "How long it takes to reach all of its workers."),
  from: defaulted(positiveShare, "10%", "The share of them that it starts with."),
});

const STEPS = 50;

/** After an outage, a crash or being added, an instance's workers rise in a line. Those there from the start are warm. */
export function installWarmup(service: Service): void {
  const { world, spec } = service;
  if (!spec.warmup) return;
  const { duration, from } = spec.warmup;
  const stepsDone = new Int32Array(service.instanceSlots).fill(STEPS);
  const timer = new Int32Array(service.instanceSlots).fill(NONE);
  const stepEnd = world.queue.on(service.path, (instance) => enterStep(instance, stepsDone[instance] + 1));

  function enterStep(instance: number, step: number): void {
    stepsDone[instance] = step;
    timer[instance] = step < STEPS ? world.queue.after(Math.ceil(duration / STEPS), stepEnd, instance) : NONE;
    service.refreshWorkers(instance);
  }

  service.workerShares.push((instance) => from + ((1 - from) * stepsDone[instance]) / STEPS);
  service.cameUp.push((instance) => {
    if (timer[instance] !== NONE) world.queue.cancel(timer[instance]);
    enterStep(instance, 0);
  });
}
