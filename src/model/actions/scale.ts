import { defineFault } from "../faults/fault.js";
import type { Scenario } from "../scenario.js";

export const scale = defineFault({
  kind: "scale",
  options: (f) => ({
    instances: f.optional(f.count(1, 1_000_000), "The new number of instances."),
    workers: f.optional(f.orUnlimited(f.count(1)), "The new number of workers on each."),
  }),
  problems: ({ instances, workers }) =>
    instances === undefined && workers === undefined ? [{ path: [], message: "give instances or workers" }] : [],
  create: ({ instances, workers }, { service }) => ({
    begin() {
      service.workersEach = workers ?? service.workersEach;
      if (instances !== undefined) service.resize(instances);
      for (let instance = 0; instance < service.instanceSlots; instance++) service.refreshWorkers(instance);
    },
  }),
});

/** The most instances that a service can come to have; 1 for a queue. */
export function mostInstances(scenario: Scenario, name: string): number {
  const service = scenario.services[name];
  return Math.max(service?.instances ?? 1, service?.autoscale?.max ?? 0, ...scalings(scenario, name));
}

/** The numbers of instances that operators give a service. */
export function scalings({ actions }: Scenario, service: string): number[] {
  const own = actions.filter(({ kind, target }) => kind === scale.kind && target === service);
  return own.flatMap(({ instances }) => (typeof instances === "number" ? instances : []));
}
