import type { ScenarioInfo, Stamp } from "../../run/result.js";
import type { Summary } from "../../run/summary.js";

/** A short run in which a few requests fail at random and nothing else is wrong. */
export interface ErrorTrial {
  readonly errorRate: number;
  /** The success rate in it with no retries, and the one that a policy must reach. */
  readonly withoutRetries: number;
  readonly needed: number;
  /** The highest p99 latency that a policy may have in it. */
  readonly longestP99Seconds: number;
}

/** A policy with its figures on the fresh seeds. */
export interface TunedPolicy extends Omit<Summary, "runs"> {
  /** In a few words. */
  readonly description: string;
  /** Path to value: the body of a variant. Empty for the scenario's own policy. */
  readonly overrides: Readonly<Record<string, unknown>>;
  /** Whether it retries without limit, with no budget or breaker, so that a longer fault could make it a storm. */
  readonly unbounded: boolean;
  /** What it is best at on the front, such as `least downtime`. */
  readonly bestAt: readonly string[];
  readonly missedGoals: readonly string[];
  readonly errorTrial: { readonly successRate: number | null; readonly passed: boolean };
  /** Whether it met the goals and passed the trial on the fresh seeds. */
  readonly confirmed: boolean;
}

export interface TuneResult extends Stamp<"tune"> {
  readonly scenario: ScenarioInfo;
  /** With none, a policy must lose no success against today's. */
  readonly goals: readonly string[];
  /** The paths of the calls and layers whose policy was searched. */
  readonly calls: readonly string[];
  readonly searchSeeds: readonly number[];
  readonly freshSeeds: readonly number[];
  /** The metrics that the front trades: success, downtime, load and latency. */
  readonly tradeOffs: readonly string[];
  /** Policies tried, and those dropped for reaching a limit or for failing against random errors. */
  readonly tried: number;
  readonly droppedAtLimit: number;
  readonly droppedByErrorTrial: number;
  readonly runs: number;
  /** Null if the scenario has no users whose success could be measured. */
  readonly errorTrial: ErrorTrial | null;
  readonly today: TunedPolicy;
  /** Policies that none of the other finalists beats on every count. The best is the first. */
  readonly front: readonly TunedPolicy[];
  /** `improved`: take the first of the front. `keep`: today's policy is as good. `unmet`: nothing that was tried meets the goals. */
  readonly finding: "improved" | "keep" | "unmet";
  /** The first of the front as YAML, to paste under `variants`, and its name there. */
  readonly variantName: string;
  readonly variant: string | null;
}
