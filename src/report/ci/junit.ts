import { formatLocation } from "../../input/error.js";
import type { GatedCheck } from "../../study/baseline/result.js";
import { type CheckPoint, checkPoints, groupPoints } from "../check-points.js";
import { safeText } from "../format.js";
import { type Markup, markup } from "../markup.js";

function tally(points: readonly CheckPoint[]): Markup {
  const count = (wanted: CheckPoint["status"]): number => points.filter(({ status }) => status === wanted).length;
  return markup`tests="${points.length}" failures="${count("failed")}" errors="${count("stopped")}"`;
}

function testCase({ label, status, subject, outcome, location, replay }: CheckPoint): Markup {
  const place = location?.line !== undefined && markup` file="${safeText(location.file)}" line="${location.line}"`;
  const tag = { passed: "system-out", failed: "failure", stopped: "error" }[status];
  const message = status !== "passed" && markup` message="${safeText(outcome)}"`;
  const lines = [
    `expected: ${subject}`,
    `actual: ${outcome}`,
    ...(location ? [`at: ${formatLocation(location)}`] : []),
    ...(replay ? [`replay: ${replay}`] : []),
  ];
  return markup`    <testcase classname="${safeText(label)}" name="${safeText(subject)}"${place}>
      <${tag}${message}>${lines.map(safeText).join("\n")}</${tag}>
    </testcase>\n`;
}

/** JUnit XML: a suite for each scenario and variant, and a test case for each thing judged. It holds no timings. */
export function junitReport(result: GatedCheck): string {
  const points = checkPoints(result);
  const suites = groupPoints(points, ({ label }) => label).map(
    (own) => markup`  <testsuite name="${safeText(own[0].label)}" ${tally(own)}>\n${own.map(testCase)}  </testsuite>\n`,
  );
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="retrystorm check" ${tally(points)}>
${suites}</testsuites>\n`.source;
}
