import { CANCELLED, statusList, statusTable } from "../../fields/status.js";
import { defaulted, mapping, type ValueOf } from "../../fields/structure.js";
import { count, oneOf, positiveDuration, share } from "../../fields/values.js";
import type { CallSite } from "../engine/call-site.js";
import { statusOf } from "../engine/outcome.js";
import type { Service } from "../engine/service.js";

export const ejectionField = mapping({
  failures: defaulted(count(1), 5, "Failures in a row that eject an instance."),
  for: defaulted(
    positiveDuration,
    "30s",
    "How long it stays out, times the ejections it has had with no success between.",
  ),
  cap: defaulted(positiveDuration, "5m", "The longest that it stays out, unless for is longer."),
  maxShare: defaulted(
    share,
    "10%",
    "The most instances that may be out at once. One always may, and one always stays.",
  ),
  on: defaulted(statusList, ["5xx", "timeout", "connection"], "What counts as a failure."),
  scope: defaulted(
    oneOf(["call", "fleet"]),
    "call",
    "Whether each caller instance keeps its own list, or all share one.",
  ),
});
export type EjectionSpec = ValueOf<typeof ejectionField>;

/** Outlier ejection. Returns a test of whether a caller is routing around an instance. */
export function installEjection(
  site: CallSite,
  service: Service,
  spec: EjectionSpec,
  callers: number,
): (caller: number, instance: number) => boolean {
  const { world, instanceSlots: targets } = service;
  const path = [...site.path, "ejection"];
  const lists = spec.scope === "fleet" ? 1 : callers;
  const slots = lists * targets;
  const slotOf = (caller: number, instance: number): number => (caller % lists) * targets + instance;
  const failure = statusTable(spec.on);
  const inARow = new Int32Array(slots);
  const timesEjected = new Int32Array(slots);
  const ejected = new Uint8Array(slots);
  const ejectedInList = new Int32Array(lists);
  let ejections = 0;

  const comeback = world.queue.on(path, (slot) => {
    ejected[slot] = 0;
    ejectedInList[Math.floor(slot / targets)]--;
  });
  site.settled.push((call, request, outcome) => {
    const caller = world.calls.callerInstance[call];
    const slot = slotOf(caller, world.requests.instance[request]);
    if (outcome === CANCELLED || ejected[slot] === 1) return;
    if (failure[statusOf(outcome)] === 0) inARow[slot] = timesEjected[slot] = 0;
    else if (++inARow[slot] >= spec.failures) {
      const most = Math.min(service.instances - 1, Math.max(1, Math.floor(spec.maxShare * service.instances + 1e-9)));
      if (ejectedInList[caller % lists] >= most) return;
      inARow[slot] = 0;
      ejected[slot] = 1;
      ejectedInList[caller % lists]++;
      ejections++;
      world.queue.after(Math.min(spec.for * ++timesEjected[slot], Math.max(spec.for, spec.cap)), comeback, slot);
    }
  });
  world.reporters.push(({ metrics }) => {
    metrics[`${site.path.join(".")}.ejections`] = ejections;
  });
  return (caller, instance) => ejected[slotOf(caller, instance)] === 1;
}
