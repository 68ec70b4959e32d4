import { InputError } from "../input/error.js";
import { sum } from "../metrics/arithmetic.js";
import type { Run } from "../metrics/run.js";
import type { LoadedScenario } from "../scenario/load.js";

const MOST_VALUES_KEPT = 5_000_000;
/** A point of a series has no name, so it takes about this share of the memory that a metric does. */
const WEIGHT_OF_POINT = 0.1;

/** A result holds every run. This refuses one that would fill the heap, as soon as a scenario's first run shows it. */
export class KeptValues {
  private total = 0;

  /** Throws InputError. */
  reserve(scenario: LoadedScenario, first: Run, seeds: number): void {
    const points = sum(Object.values(first.timeline?.series ?? {}).map(({ length }) => length));
    this.total += seeds * (Object.keys(first.metrics).length + scenario.expectations.length) + points * WEIGHT_OF_POINT;
    if (this.total <= MOST_VALUES_KEPT) return;
    const advice = "Use fewer seeds, variants or files at once";
    throw InputError.at(scenario.file, `the result would pass the limit of ${MOST_VALUES_KEPT} values. ${advice}`);
  }
}
