import { basename, isAbsolute } from "node:path";
import { formatProblem, type LocatedProblem, type Location } from "../input/error.js";
import type { ScenarioInfo } from "../run/result.js";

/** For a report that leaves the machine: a file's full path stays only if the user named the scenario by one. */
export function sharedPlace<Place extends Location>(place: Place, scenario: ScenarioInfo): Place {
  return isAbsolute(place.file) && !isAbsolute(scenario.file) ? { ...place, file: basename(place.file) } : place;
}

export interface Warned {
  readonly scenario: ScenarioInfo;
  readonly warnings: readonly LocatedProblem[];
}

/** Each warning once, though several variants may give it. */
export function sharedWarnings(sources: readonly Warned[]): string[] {
  const lines = sources.flatMap(({ scenario, warnings }) =>
    warnings.map((each) => formatProblem(sharedPlace(each, scenario))),
  );
  return [...new Set(lines)];
}
