import { DAY, type Micros, SECOND } from "../../kernel/time.js";
import { endOf } from "../../model/faults/schedule.js";
import type { Scenario } from "../../model/scenario.js";

/** Each level watches the time after the last fault for this many times as long. */
const STRETCH = 4;
export const LAST_LEVEL = 3;
const LONGEST_US: Micros = 30 * DAY;

/** The same scenario, run for longer. What was set for after its own end still does not happen. */
export function lengthened(scenario: Scenario, level: number): Scenario {
  if (level === 0) return scenario;
  const { duration } = scenario;
  const faults = scenario.faults.filter(({ at }) => at < duration);
  const actions = scenario.actions.filter(({ at }) => at < duration);
  const faultsEndUs = Math.max(0, ...faults.map(endOf).filter(Number.isFinite));
  const aftermathUs = Math.max(duration - faultsEndUs, duration / STRETCH) * STRETCH ** level;
  const longerUs = Math.ceil((faultsEndUs + aftermathUs) / SECOND) * SECOND;
  return { ...scenario, faults, actions, duration: Math.min(longerUs, LONGEST_US) };
}

export function hasEndlessFault({ faults, duration }: Scenario): boolean {
  return faults.some((fault) => fault.at < duration && endOf(fault) === Infinity);
}
