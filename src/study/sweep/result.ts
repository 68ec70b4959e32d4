import type { Run } from "../../metrics/run.js";
import type { ScenarioInfo, Stamp } from "../../run/result.js";
import type { Figures } from "../../run/summary.js";
import type { QuantityUnit } from "../quantity.js";

/** What a sweep keeps of a run: only the metrics that it reports or judges. */
export interface KeptRun extends Pick<Run, "seed" | "metrics" | "lowerBounds" | "ending"> {
  /** Such as that the system was unhealthy before any fault. Left out if there is none. */
  readonly warnings?: readonly string[];
}

export type RunRecord = KeptRun | { readonly seed: number; readonly refusal: string };

/** One set of values, over the seeds. A mean says little where `endings` is split, so show the two together. */
export interface Tally extends Figures {
  /** The goals that do not hold here. */
  readonly missedGoals: readonly string[];
  /** The limit that a run reached. If there is one, every metric is null and `runs` is empty. */
  readonly refusal: string | null;
  readonly runs: readonly KeptRun[];
}

export interface Axis {
  readonly path: string;
  /** As a scenario file would have them. */
  readonly values: readonly string[];
  /** Null unless every value is an amount in one unit. */
  readonly unit: QuantityUnit | null;
  /** The values in base units; null where `unit` is. */
  readonly amounts: readonly number[] | null;
  readonly logarithmic: boolean;
}

export interface SweepPoint extends Tally {
  /** One for each axis. */
  readonly values: readonly string[];
}

interface Common {
  readonly scenario: ScenarioInfo;
  readonly seeds: readonly number[];
  /** The metrics to report; the first is the one to chart. Those that the goals name are kept as well. */
  readonly metricNames: readonly string[];
  /** Those given, or else the scenario's `expect` lines. */
  readonly goals: readonly string[];
}

export interface GridResult extends Stamp<"sweep">, Common {
  readonly mode: "grid";
  readonly axes: readonly Axis[];
  /** The last axis changes fastest. */
  readonly points: readonly SweepPoint[];
}

export interface Move extends Tally {
  readonly value: string;
  /** How the verdict here differs from today's, a phrase each; empty if it is the same. */
  readonly changes: readonly string[];
}

export interface SensitiveInput {
  readonly path: string;
  readonly today: string;
  /** Null where the scenario allows no such value. */
  readonly down: Move | null;
  readonly up: Move | null;
  readonly changesVerdict: boolean;
}

export interface SensitivityResult extends Stamp<"sweep">, Common {
  readonly mode: "sensitivity";
  /** How far each input was moved, as a share of today's value. */
  readonly by: number;
  readonly today: Tally;
  /** Those that change the verdict come first, then those that move the metrics most. */
  readonly inputs: readonly SensitiveInput[];
}

export type SweepResult = GridResult | SensitivityResult;

/** All that a result says before anything has run. */
export type SweepOutline =
  | Omit<GridResult, keyof Stamp<"sweep"> | "points">
  | (Omit<SensitivityResult, keyof Stamp<"sweep"> | "today" | "inputs"> & { readonly inputs: readonly PlannedInput[] });

export interface PlannedInput {
  readonly path: string;
  readonly today: string;
  readonly down: string | null;
  readonly up: string | null;
}
