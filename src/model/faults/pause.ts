import { NONE } from "../../kernel/rows.js";
import type { Service } from "../engine/service.js";
import { WORKING } from "../engine/tables.js";
import { InService } from "../service/in-service.js";
import { defineFault, lasting } from "./fault.js";

/** Counts overlapping pauses, so that an instance freezes with the first and thaws with the last. */
class Pauses {
  private readonly service: Service;
  private readonly depth: Int32Array;
  private readonly inService: InService;
  private readonly frozen: { remainingUs: Float64Array };

  constructor(service: Service) {
    this.service = service;
    this.depth = new Int32Array(service.instanceSlots);
    this.inService = service.part(InService);
    this.frozen = service.world.requests.attach({ remainingUs: new Float64Array(0) });
    service.workerShares.push((instance) => (this.depth[instance] > 0 ? 0 : 1));
  }

  change(instance: number, step: 1 | -1): void {
    const { service, frozen } = this;
    const { requests, queue } = service.world;
    this.depth[instance] += step;
    if (this.depth[instance] !== (step === 1 ? 1 : 0)) return;
    for (const request of this.inService.toArray(instance)) {
      if (requests.phase[request] !== WORKING) continue;
      if (step === 1) {
        frozen.remainingUs[request] = queue.remainingUs(requests.timer[request]);
        queue.cancel(requests.timer[request]);
      }
      requests.timer[request] = step === 1 ? NONE : queue.after(frozen.remainingUs[request], service.workEnd, request);
    }
    service.refreshWorkers(instance);
  }
}

/** As in a long garbage collection: work stands still, and arrivals queue. Calls already made run on. */
export const pause = defineFault({
  kind: "pause",
  options: () => lasting,
  create(_, { service, instances }) {
    const pauses = service.part(Pauses);
    const changeAll = (step: 1 | -1) => (): void => {
      for (let instance = 0; instance < instances; instance++) pauses.change(instance, step);
    };
    return { begin: changeAll(1), end: changeAll(-1) };
  },
});
