import { hasRetries, withoutRetries } from "../model/graph.js";
import type { LoadedScenario } from "../scenario/load.js";
import { type Stamp, stamp } from "./result.js";
import type { RunnerOptions } from "./runner.js";
import { type Sample, sampleEach } from "./sample.js";
import { type SeedOptions, seedsFor } from "./seeds.js";

export interface SimulateOptions extends SeedOptions, RunnerOptions {
  /** Whether to run the same seeds again with one attempt on every call, to see what the retries caused. */
  readonly control?: boolean;
}

export interface SimulationResult extends Stamp<"run">, Sample {
  /** Null unless it was asked for and some call retries or hedges. */
  readonly control: Sample | null;
}

/** Runs one scenario, on one seed unless it or the options ask for more. */
export async function simulate(loaded: LoadedScenario, options: SimulateOptions = {}): Promise<SimulationResult> {
  const scenarios = [loaded];
  if (options.control && hasRetries(loaded.scenario)) {
    const name = `${loaded.name} without retries`;
    scenarios.push({ ...loaded, name, scenario: withoutRetries(loaded.scenario) });
  }
  const [sample, control = null] = await sampleEach(scenarios, seedsFor(loaded, options, 1), options);
  return { ...stamp("run"), ...sample, control };
}
