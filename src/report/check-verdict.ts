import type { CheckedExpectation } from "../run/check.js";
import type { GatedCheck } from "../study/baseline/result.js";
import type { Verdict } from "./findings/finding.js";
import { formatCount, formatValue, plural } from "./format.js";
import { baselineClauses, baselineFindings } from "./study/baseline.js";

/** With every digit where rounding would make it read the same as a limit that it is not. */
function exactly({ unit, limit }: CheckedExpectation, value: number): string {
  if (unit === "flag") return String(value);
  const text = formatValue(unit, value);
  const misleads = value !== limit && text === formatValue(unit, limit);
  return misleads ? `${text} (${Number(value.toPrecision(10))})` : text;
}

/** The values that the seeds gave: one, or their range. */
function describeRange(expectation: CheckedExpectation): string {
  const { seeds } = expectation;
  const values = seeds.flatMap(({ actual }) => actual ?? []).sort((a, b) => a - b);
  if (values.length === 0) return "undefined";
  const range = [...new Set([values[0], values[values.length - 1]].map((value) => exactly(expectation, value)))];
  const atLeast = seeds.some((seed) => seed.atLeast) ? "at least " : "";
  return `${atLeast}${range.join(" to ")}${values.length < seeds.length ? ", or undefined" : ""}`;
}

/** What happened in place of what was expected. */
export function describeActual(expectation: CheckedExpectation): string {
  const { failure, held, needed, seeds } = expectation;
  if (!failure) return describeRange(expectation);
  const { actual, atLeast, seed } = failure;
  const value = actual === null ? "undefined" : `${atLeast ? "at least " : ""}${exactly(expectation, actual)}`;
  const tally = `. It held in ${formatCount(held)} of ${plural(seeds.length, "seed")}, and must in ${needed === seeds.length ? "all" : formatCount(needed)}`;
  return `${value} in seed ${seed}${atLeast ? ", where the end of the run cut it short" : ""}${seeds.length > 1 ? tally : ""}`;
}

export function checkVerdict({ cases, passed, baseline }: GatedCheck): Verdict {
  const expectations = cases.flatMap((each) => each.expectations);
  const failed = expectations.filter(({ holds }) => !holds).length;
  const refused = cases.filter(({ refusal }) => refusal).length;
  const judged = cases.filter((each) => each.expectations.length > 0).length;
  const all = `${plural(expectations.length, "expectation")} in ${plural(judged, "case")}`;
  const troubles = [
    ...(failed > 0 ? [`${formatCount(failed)} of ${all} did not hold`] : []),
    ...(refused > 0 ? [`${plural(refused, "case")} could not run to the end`] : []),
    ...(baseline && !baseline.passed ? baselineClauses(baseline) : []),
  ];
  const merits = [...(judged > 0 ? [`${all} held`] : []), ...(baseline ? baselineClauses(baseline) : [])];
  const headline = passed
    ? `Passed: ${merits.join(", and ") || "every case ran to its end"}.`
    : `Failed: ${troubles.join(", and ") || "a case did not pass"}.`;
  return { tone: passed ? "good" : "bad", headline, findings: baseline ? baselineFindings(baseline) : [] };
}
