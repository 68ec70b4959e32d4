import { defineFault, hooking, last, lasting } from "./fault.js";

export const slowdown = defineFault({
  kind: "slowdown",
  options: (f) => ({
    ...lasting,
    factor: f.required(f.number(0.001, 1e6), "Work that starts meanwhile takes this many times as long."),
  }),
  create: ({ factor }, { service, instances }) =>
    hooking(
      last(service.workTimes, (workUs, instance) => (instance < instances ? workUs * factor : workUs)),
      last(service.paces, (instance) => (instance < instances ? 1 / factor : 1)),
    ),
});
