import type { CheckResult } from "../../run/check.js";
import type { Interval } from "../../run/statistics.js";

/** One metric of one case that moved by more than the tolerance. */
export interface MetricChange {
  /** The label of the checked case. */
  readonly label: string;
  readonly metric: string;
  readonly before: number | null;
  readonly after: number | null;
  /** Whether the end of a run cut the figure short. */
  readonly beforeIsLowerBound: boolean;
  readonly afterIsLowerBound: boolean;
  /** The 95% interval of after − before, seed by seed. */
  readonly interval: Interval | null;
  /** `unsure`: worse, but within chance. `lost`: some seeds that defined the metric no longer do. */
  readonly verdict: "worse" | "lost" | "unsure" | "better";
}

export interface BaselineComparison {
  /** The release that saved the baseline. */
  readonly release: string;
  readonly tolerance: number;
  readonly passed: boolean;
  readonly comparedCases: number;
  /** The changes that fail the check: `worse` and `lost`. */
  readonly regressions: readonly MetricChange[];
  /** Those that do not: `unsure` and `better`. */
  readonly otherChanges: readonly MetricChange[];
  /** Labels of cases that are checked but not in the baseline, and the reverse. Either fails the check. */
  readonly newCases: readonly string[];
  readonly missingCases: readonly string[];
}

/** A check that may have been held to a baseline. `passed` then answers for both. */
export interface GatedCheck extends CheckResult {
  readonly baseline?: BaselineComparison;
}
