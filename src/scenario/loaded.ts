import type { LocatedProblem, Location } from "../input/error.js";
import type { Path, Problem } from "../kernel/problem.js";
import type { Scenario } from "../model/scenario.js";
import type { Strategies } from "../policy/strategies.js";
import type { Expectation } from "./expectation.js";
import type { Settings } from "./overrides.js";
import type { PolicySource } from "./policy-sources.js";

export interface Changes {
  /** Null is the scenario as written. */
  readonly variant?: string | null;
  /** Applied after the variant. */
  readonly set?: Settings;
}

export interface LocatedExpectation extends Expectation {
  readonly location: Location;
}

/** A checked scenario, with what is needed to vary it and to trace any part of it back to where it was written. */
export interface LoadedScenario {
  /** Its own `name`, or else its file's. */
  readonly name: string;
  readonly file: string;
  readonly text: string;
  readonly variant: string | undefined;
  readonly variantNames: readonly string[];
  /** What `--set` would take to give this scenario: `PATH=YAML`, in order. */
  readonly overrides: readonly string[];
  /** The data as written, after the variant and the overrides, with presets still by name. Do not change it. */
  readonly written: Readonly<Record<string, unknown>>;
  readonly scenario: Scenario;
  readonly expectations: readonly LocatedExpectation[];
  /** The layers whose policy came from a preset or a configuration file. */
  readonly policySources: readonly PolicySource[];
  /** What was read but is doubtful, such as a gap in measured traffic. */
  readonly warnings: readonly LocatedProblem[];
  /** The absolute paths of the traffic files that it replays. */
  readonly trafficFiles: readonly string[];
  readonly strategies: Strategies;
  /** Absolute paths, for `loadPlugins` on a worker thread. Null if a plug-in is an object, which only this thread has. */
  readonly pluginFiles: readonly string[] | null;

  /** The same file with another variant, or with more settings after the present ones. Throws InputError. */
  with(changes: Changes): LoadedScenario;
  /** The scenario as written, then each variant, all with the present settings. Throws the errors of all at once. */
  everyVariant(): LoadedScenario[];
  /** Where a place in the scenario was written: in the file, in a variant or in a `--set`. */
  locate(path: Path): Location;
  /** Puts a run's warning, or a RunRefused, at its file and line. */
  located(problem: Problem): LocatedProblem;
  /** The places that a path with wildcards names. Throws an InputError that blames `argument` if there is none. */
  matchPaths(path: string, argument?: string): Path[];
  /** The metrics that its runs have. The first call builds the model. */
  metricNames(): readonly string[];
  /** Throws an InputError that blames `argument` unless its runs have this metric. */
  requireMetric(metric: string, argument?: string): void;
  /** Reads an expectation from the command line. Throws an InputError that blames `argument`, by default `--goal`. */
  goal(text: string, argument?: string): Expectation;
}
