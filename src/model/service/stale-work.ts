import { NONE } from "../../kernel/rows.js";
import { PROCEED } from "../engine/outcome.js";
import type { Service } from "../engine/service.js";

/** Drops a request as it reaches a worker, if it is too old or its caller has left. */
export function installStaleWork(service: Service): void {
  const { requests, queue } = service.world;
  const { maxWait, dropAbandoned } = service.spec.queue;
  if (dropAbandoned) {
    service.workerScreens.push({
      tally: service.rejections.named("abandoned"),
      check: (request) => (requests.call[request] === NONE ? 503 : PROCEED),
    });
  }
  if (maxWait === Infinity) return;
  const arrivals = requests.attach({ atUs: new Float64Array(0) });
  service.arrived.push((request) => {
    arrivals.atUs[request] = queue.nowUs;
  });
  service.workerScreens.push({
    tally: service.rejections.named("maxWait"),
    check: (request) => (queue.nowUs - arrivals.atUs[request] > maxWait ? 503 : PROCEED),
  });
}
