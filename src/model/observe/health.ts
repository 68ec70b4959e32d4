import { meanUs } from "../../fields/time.js";
import { SECOND } from "../../kernel/time.js";
import { Users } from "../client/users.js";
import type { World } from "../engine/world.js";

/** Warns when the system was failing before anything broke, since the faults would then get the blame. */
export function warnIfUnhealthyBeforeFaults(world: World): void {
  const { faults, slo } = world.scenario;
  const firstFaultUs = Math.min(...faults.map(({ at }) => at));
  if (firstFaultUs === Infinity || firstFaultUs < SECOND) return;
  const overloaded = new Map<string, number>();
  world.queue.at(firstFaultUs, ["faults"], () => {
    for (const { name, spec, attempts, repeats, waiting, instances } of world.services.values()) {
      const load = ((attempts - repeats) * meanUs(spec.latency)) / (spec.workers * instances * firstFaultUs);
      if (load > 1 && waiting.total > 0) overloaded.set(name, load);
    }
  });
  world.reporters.push(({ warnings }) => {
    for (const [name, load] of overloaded) {
      const message = `unhealthy before any fault: first attempts alone ask for ${Math.round(load * 100)}% of its workers`;
      warnings.push({ path: ["services", name], message });
    }
    // Operations that start shortly before a fault may be its victims, so they are no evidence.
    const { firstDownBy } = world.part(Users).judge.recovery;
    if (overloaded.size > 0 || firstDownBy * SECOND + Math.min(slo.latency, firstFaultUs / 2) > firstFaultUs) return;
    const message = `unhealthy before any fault: users were below the SLO by ${firstDownBy}s, and the first starts at ${firstFaultUs / SECOND}s`;
    warnings.push({ path: ["faults", faults.findIndex(({ at }) => at === firstFaultUs)], message });
  });
}
