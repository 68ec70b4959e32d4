import { RELEASE } from "../../run/release.js";
import type { BaselineComparison, MetricChange } from "../../study/baseline/result.js";
import { type Finding, finding } from "../findings/finding.js";
import { formatMetric, formatShare, plural } from "../format.js";

function describeChange({
  metric,
  before,
  after,
  beforeIsLowerBound,
  afterIsLowerBound,
  verdict,
}: MetricChange): string {
  const was = `${beforeIsLowerBound ? "at least " : ""}${formatMetric(metric, before)}`;
  if (metric === "recovered" && verdict !== "lost")
    return `The share of seeds that recover went from ${formatShare(before ?? 0)} to ${formatShare(after ?? 0)}.`;
  if (verdict === "lost")
    return `${metric} was ${was}, and ${after === null ? "is now undefined" : "is now undefined in some seeds"}.`;
  return `${metric} went from ${was} to ${afterIsLowerBound ? "at least " : ""}${formatMetric(metric, after)}.`;
}

export interface BaselineProblem {
  readonly kind: "Worse" | "New" | "Missing";
  /** The label of its case. */
  readonly label: string;
  readonly text: string;
}

const UNPAIRED = {
  New: "It is not in the baseline. Save the baseline again to gate it.",
  Missing: "It is in the baseline, but was not checked. Check it too, or save the baseline again to drop it.",
};

/** What fails the check. */
export function baselineProblems({ regressions, newCases, missingCases }: BaselineComparison): BaselineProblem[] {
  return [
    ...regressions.map((change) => ({ kind: "Worse", label: change.label, text: describeChange(change) }) as const),
    ...newCases.map((label) => ({ kind: "New", label, text: UNPAIRED.New }) as const),
    ...missingCases.map((label) => ({ kind: "Missing", label, text: UNPAIRED.Missing }) as const),
  ];
}

/** For the headline of a check: why it failed, or else that nothing got worse. */
export function baselineClauses(baseline: BaselineComparison): string[] {
  const { regressions, otherChanges, newCases, missingCases, comparedCases, tolerance } = baseline;
  const troubles = [
    ...(regressions.length > 0 ? [`${plural(regressions.length, "metric")} got worse than the baseline`] : []),
    ...(newCases.length > 0 ? [`the baseline lacks ${plural(newCases.length, "case")}`] : []),
    ...(missingCases.length > 0 ? [`${plural(missingCases.length, "case")} of the baseline went unchecked`] : []),
  ];
  const unsure = otherChanges.filter(({ verdict }) => verdict === "unsure").length;
  const doubt = unsure > 0 ? `, though ${plural(unsure, "metric")} may be` : "";
  const fine = `in ${plural(comparedCases, "case")} nothing is worse than the baseline by more than chance and ${formatShare(tolerance)}`;
  return troubles.length > 0 ? troubles : [fine + doubt];
}

export function baselineFindings(baseline: BaselineComparison): Finding[] {
  const { release, otherChanges } = baseline;
  const unsure = " That is within chance on these seeds; more would tell.";
  return [
    ...baselineProblems(baseline).map(({ kind, label, text }) => ({ label: kind, text: `${label}: ${text}` })),
    ...otherChanges.map((change) => ({
      label: change.verdict === "better" ? "Better" : "Unsure",
      text: `${change.label}: ${describeChange(change)}${change.verdict === "unsure" && !change.beforeIsLowerBound ? unsure : ""}`,
    })),
    ...finding(
      "Release",
      release !== RELEASE &&
        `Release ${release} saved the baseline, and this is ${RELEASE}, so a change may be the model's and not yours. Save it again from the last commit that passed.`,
    ),
  ];
}
