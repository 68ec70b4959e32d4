import type { Path } from "../../kernel/problem.js";
import { SECOND } from "../../kernel/time.js";

import { highest } from "../../metrics/arithmetic.js";
import type { Mark } from "../../metrics/run.js";
import { strategyFor } from "../../policy/strategy.js";
import type { Service } from "../engine/service.js";
import type { World } from "../engine/world.js";
import type { Scenario } from "../scenario.js";
import { type FaultSpec, type FaultStrategy, hooking, last, type TimedSpec } from "./fault.js";

export function endOf({ at, for: lengthUs = 0 }: TimedSpec): number {
  return at + lengthUs;
}

/** Of the faults that start within the run; null if none does. */
export function lastFaultEnd({ faults, duration }: Scenario): number | null {
  return highest(faults.filter(({ at }) => at < duration).map(endOf));
}

export function addMark(world: World, source: Mark["source"], spec: TimedSpec): void {
  const { duration } = world.scenario;
  if (spec.at >= duration) return;
  const until = Math.min(endOf(spec), duration) / SECOND;
  world.marks.push({ source, kind: spec.kind, target: spec.target, from: spec.at / SECOND, until });
}

/** Sets up faults, or actions that work like them. Events at one instant fire in the order in which they are set. */
export function schedule(world: World, kinds: readonly FaultStrategy[], spec: FaultSpec, path: Path): void {
  const service = world.services.get(spec.target) as Service;
  const instances = spec.instances ?? service.instanceSlots;
  const fault = strategyFor(kinds, spec).create(spec, { service, path, instances });
  world.queue.at(spec.at, path, () => fault.begin());
  world.queue.at(endOf(spec), path, () => fault.end?.());
}

/** A fault that met no request would let a scenario pass without testing anything. */
export function warnIfUntouched(world: World, spec: FaultSpec, path: Path): void {
  const service = world.services.get(spec.target) as Service;
  const { instances = service.instanceSlots } = spec;
  // An outage is felt through its recovery, and a flush for as long as the cache refills.
  const recoveryUs = spec.kind === "outage" ? (service.spec.recovery?.duration ?? 0) : 0;
  const feltUntilUs = spec.for === undefined ? Infinity : endOf(spec) + recoveryUs;
  let [begun, touched] = [false, false];
  const watch = hooking(
    last(service.arrived, (request) => {
      touched ||= world.requests.instance[request] < instances;
    }),
  );
  world.queue.at(spec.at, path, () => {
    begun = true;
    touched = service.busy.some((_, instance) => instance < instances && service.load(instance) > 0);
    watch.begin();
  });
  world.queue.at(feltUntilUs, path, () => watch.end?.());
  world.reporters.push(({ warnings }) => {
    const instant = feltUntilUs === spec.at;
    if (touched && !instant) return;
    let cause = `nothing called ${spec.target} while it lasted`;
    if (!begun) cause = "it starts after the run has ended";
    else if (instant) cause = `it ends as it starts. Give it a "for", or give ${spec.target} a recovery`;
    warnings.push({ path, message: `this ${spec.kind} touched no request: ${cause}` });
  });
}
