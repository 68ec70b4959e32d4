import { CONNECTION_FAILURE } from "../../fields/status.js";
import { defaulted, mapping, required } from "../../fields/structure.js";
import { count, duration } from "../../fields/values.js";
import { PROCEED } from "../engine/outcome.js";
import type { Service } from "../engine/service.js";
import { OpenCalls } from "../lineage/open-calls.js";
import { InService } from "./in-service.js";
import { Outages } from "./outages.js";

export const crashField = mapping({
  above: required(count(1), "An instance that holds this many requests, in service or waiting, dies at the next."),
  downFor: defaulted(duration, "0s", "How long it is down before its recovery, if any, begins."),
});

export function installCrash(service: Service): void {
  const { world, spec } = service;
  if (!spec.crash) return;
  const { above, downFor } = spec.crash;
  const outages = service.part(Outages);
  const inService = service.part(InService);
  world.part(OpenCalls).enableStopping(service);
  const restart = world.queue.on(service.path, (instance) => outages.end(instance, 503));
  const crashes = service.rejections.named("crash");
  service.arrivalScreens.push({
    tally: crashes,
    check(_, instance) {
      if (service.load(instance) < above) return PROCEED;
      outages.begin(instance, 503);
      world.queue.after(downFor, restart, instance);
      // The queue goes first, or freed workers would start on it.
      for (const request of [...service.waiting.toArray(instance), ...inService.toArray(instance)]) {
        service.stop(request, CONNECTION_FAILURE);
      }
      return CONNECTION_FAILURE;
    },
  });
  world.reporters.push(({ metrics }) => {
    metrics[`${service.path.join(".")}.crashes`] = crashes.count;
  });
}
