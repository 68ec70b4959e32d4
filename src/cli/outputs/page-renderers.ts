import { githubAnnotations } from "../../report/ci/annotations.js";
import { junitReport } from "../../report/ci/junit.js";
import { markdownReport } from "../../report/ci/markdown.js";
import { htmlReport, type PageResult } from "../../report/html/index.js";
import type { CheckResult } from "../../run/check.js";
import type { Sample } from "../../run/sample.js";
import { simulate } from "../../run/simulate.js";
import type { Report } from "./output.js";

const MOST_REPLAYS = 3;

function checkIn(report: Report): CheckResult | undefined {
  const result = report.result as PageResult;
  return result.format === "retrystorm/check" ? result : undefined;
}

/** A check keeps no time series, so the first few failing seeds are run again for their charts. */
async function replaysOf(report: Report): Promise<Sample[]> {
  const failing = (checkIn(report)?.cases ?? []).flatMap(({ expectations }, index) => {
    const seed = expectations.find(({ failure }) => failure)?.failure?.seed;
    // Merged shards come without their scenarios.
    return seed !== undefined && report.scenarios[index] ? [{ scenario: report.scenarios[index], seed }] : [];
  });
  const replays: Sample[] = [];
  for (const { scenario, seed } of failing.slice(0, MOST_REPLAYS))
    replays.push(await simulate(scenario, { seed, seeds: 1 }));
  return replays;
}

export async function html(report: Report): Promise<string> {
  const { result, scenarios, commandLine } = report;
  return htmlReport(result as PageResult, { scenarios, commandLine, replays: await replaysOf(report) });
}

export function junit(report: Report): string {
  return junitReport(report.result as CheckResult);
}

export function markdown(report: Report): string {
  return markdownReport(report.result as CheckResult);
}

/** The environment switches it on for any merge, so a sweep is no error. */
export function annotations(report: Report): string {
  const result = checkIn(report);
  return result ? githubAnnotations(result, process.env.GITHUB_WORKSPACE) : "";
}
