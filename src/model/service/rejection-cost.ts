import { SECOND } from "../../kernel/time.js";
import { reachedService } from "../engine/outcome.js";
import type { Service } from "../engine/service.js";

/**
 * Each rejection takes a worker for a while, ahead of the queue; the caller has its answer at once.
 * An instance owes at most a second of all its workers, as the network drops what it cannot even reject.
 */
export function installRejectionCost(service: Service): void {
  const { rejectionCost: costUs } = service.spec;
  if (costUs === 0) return;
  const { queue } = service.world;
  const owed = new Int32Array(service.instanceSlots);
  const paid = queue.on(service.path, (instance) => {
    service.busy[instance]--;
    service.busyTotal--;
    pay(instance);
    service.fillWorkers(instance);
  });

  function pay(instance: number): void {
    for (; owed[instance] > 0 && service.busy[instance] < service.workers[instance]; owed[instance]--) {
      service.busy[instance]++;
      service.busyTotal++;
      queue.after(costUs, paid, instance);
    }
  }

  service.turnedAway.push((_, instance, outcome) => {
    if (reachedService(outcome) && owed[instance] * costUs < service.workersEach * SECOND) owed[instance]++;
    pay(instance);
  });
  service.finished.push((_, instance) => pay(instance));
}
