import { seedField, seedsField } from "../model/scenario.js";
import type { LoadedScenario } from "../scenario/load.js";
import { readOption } from "./options.js";

export interface SeedOptions {
  /** The first seed; the scenario's `seed` if left out. */
  readonly seed?: number;
  /** How many seeds, counting up; the scenario's `seeds` if left out. */
  readonly seeds?: number;
}

/** For commands that judge a difference or an expectation, where one seed could mislead. */
export const SEEDS_TO_JUDGE = 10;

/** Options come first, then the scenario's own keys, then the command's default. */
export function seedsFor({ scenario }: LoadedScenario, options: SeedOptions, defaultCount: number): number[] {
  const first = readOption("seed", seedField, options.seed) ?? scenario.seed;
  const length = readOption("seeds", seedsField, options.seeds) ?? scenario.seeds ?? defaultCount;
  return Array.from({ length }, (_, index) => first + index);
}
