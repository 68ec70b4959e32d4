import { NO_ANSWER, PROCEED } from "../engine/outcome.js";
import { defineFault, first, hooking, last, lasting } from "./fault.js";

/** New arrivals vanish: they get no answer, and put no load on the instance. */
export const blackhole = defineFault({
  kind: "blackhole",
  options: () => lasting,
  create: (_, { service, instances }) =>
    hooking(
      first(service.arrivalScreens, {
        tally: service.rejections.named("blackhole"),
        check: (_request, instance) => (instance < instances ? NO_ANSWER : PROCEED),
      }),
      last(service.paces, (instance) => (instance < instances ? 0 : 1)),
    ),
});
