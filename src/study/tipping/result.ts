import type { Ending } from "../../metrics/run.js";
import type { ScenarioInfo, Stamp } from "../../run/result.js";
import type { Interval } from "../../run/statistics.js";
import type { QuantityUnit } from "../quantity.js";

/** `holds`: as an `expect` line would. `fails`: in most seeds, beyond chance. `unsure`: in between. */
export type Side = "holds" | "unsure" | "fails";

/** One value of the path, over several seeds. Values are in base units: seconds, a second, counts. */
export interface Probe {
  readonly value: number;
  readonly seeds: number;
  /** Seeds in which the goal held. */
  readonly held: number;
  readonly chance: number;
  /** Wilson's 95% interval for that chance. */
  readonly interval: Interval;
  readonly side: Side;
  /** Seeds that were down at the scenario's own duration, and recovered in a longer run. */
  readonly slowDrains: number;
  /** How the longest run of each seed ended. */
  readonly endings: Readonly<Record<Ending, number>>;
  readonly longestRunSeconds: number;
}

export interface TippingResult extends Stamp<"tipping"> {
  readonly scenario: ScenarioInfo;
  readonly path: string;
  readonly unit: QuantityUnit;
  readonly range: Interval;
  readonly goals: readonly string[];
  /** The share of seeds in which the goal must hold at a value, for that value to count as safe. */
  readonly neededChance: number;
  /** `unclear`: the goal's chance moves, but the range does not reach a sure verdict on both sides. */
  readonly finding: "found" | "always-holds" | "never-holds" | "unclear";
  /** The values next to the edge at which the verdict is sure. Null unless `finding` is `found`. */
  readonly bracket: Interval | null;
  /** On which side of the bracket the goal fails. */
  readonly failsWhen: "higher" | "lower" | null;
  /** The scenario's own value; null if it has none, or several. */
  readonly today: Probe | null;
  /** From today's value to the bracket's safe end; negative if today is past it. `share` is of today's value. */
  readonly headroom: { readonly amount: number; readonly share: number | null } | null;
  /** In rising order of value. */
  readonly probes: readonly Probe[];
  /** What qualifies the finding, a sentence each. */
  readonly notes: readonly string[];
  readonly runs: number;
}
