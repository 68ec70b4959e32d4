import { RowLists } from "../../kernel/row-lists.js";
import type { Service } from "../engine/service.js";

/** For each instance, the requests that hold a worker. They have left the queue, so its links are free. */
export class InService extends RowLists {
  constructor(service: Service) {
    super(service.world.requests, service.instanceSlots);
    service.started.push((request, instance) => this.push(instance, request));
    service.finished.push((request, instance) => this.remove(instance, request));
  }
}
