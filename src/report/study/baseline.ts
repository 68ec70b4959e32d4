import { RELEASE } from "../../run/release.js";
import type { BaselineComparison, MetricChange } from "../../study/baseline/result.js";
import { type Finding, finding } from "../findings/finding.js";
import { formatMetric, formatShare, listOf, plural } from "../format.js";

function describeChange({
  metric,
  before,
  after,
  beforeIsLowerBound,
  afterIsLowerBound,
  verdict,
}: MetricChange): string {
  const was = `${beforeIsLowerBound ? "at least " : ""}${formatMetric(metric, before)}`;
  if (verdict === "lost")
    return `${metric} was ${was}, and ${after === null ? "is now undefined" : "is now undefined in some seeds"}.`;
  return `${metric} went from ${was} to ${afterIsLowerBound ? "at least " : ""}${formatMetric(metric, after)}.`;
}

/** What fails the check, each under the label of its case. */
export function baselineProblems({ regressions, newCases }: BaselineComparison): Finding[] {
  return [
    ...regressions.map((change) => ({ label: change.label, text: describeChange(change) })),
    ...newCases.map((label) => ({ label, text: "It is not in the baseline. Save the baseline again to gate it." })),
  ];
}

/** For the headline of a check: why it failed, or else that nothing got worse. */
export function baselineClauses({ regressions, newCases, comparedCases, tolerance }: BaselineComparison): string[] {
  const troubles = [
    ...(regressions.length > 0 ? [`${plural(regressions.length, "metric")} got worse than the baseline`] : []),
    ...(newCases.length > 0 ? [`the baseline lacks ${plural(newCases.length, "case")}`] : []),
  ];
  const fine = `in ${plural(comparedCases, "case")} nothing is worse than the baseline by more than chance and ${formatShare(tolerance)}`;
  return troubles.length > 0 ? troubles : [fine];
}

export function baselineFindings(baseline: BaselineComparison): Finding[] {
  const { release, otherChanges, missingCases } = baseline;
  const unsure = " That is within chance on these seeds; more would tell.";
  return [
    ...baselineProblems(baseline).map(({ label, text }, index) => ({
      label: index < baseline.regressions.length ? "Worse" : "New",
      text: `${label}: ${text}`,
    })),
    ...otherChanges.map((change) => ({
      label: change.verdict === "better" ? "Better" : "Unsure",
      text: `${change.label}: ${describeChange(change)}${change.verdict === "unsure" && !change.beforeIsLowerBound ? unsure : ""}`,
    })),
    ...finding("Missing", missingCases.length > 0 && `In the baseline, but not checked: ${listOf(missingCases, 10)}.`),
    ...finding(
      "Release",
      release !== RELEASE &&
        `Release ${release} saved the baseline, and this is ${RELEASE}, so a change may be the model's and not yours. Save it again from the last commit that passed.`,
    ),
  ];
}
