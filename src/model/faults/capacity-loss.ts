import { defineFault, hooking, last, lasting, thenForEach } from "./fault.js";

/** Workers go away as they finish what they hold. Short of 100%, an instance keeps at least one. */
export const capacityLoss = defineFault({
  kind: "capacity-loss",
  options: (f) => ({ ...lasting, share: f.required(f.positiveShare, "The share of workers that is lost.") }),
  create: ({ share }, { service, instances }) =>
    thenForEach(
      hooking(last(service.workerShares, (instance) => (instance < instances ? 1 - share : 1))),
      instances,
      (instance) => service.refreshWorkers(instance),
    ),
});
