import { ratio } from "../../fields/values.js";
import { InputError } from "../../input/error.js";
import { costSign, describeMetric } from "../../metrics/catalogue.js";
import type { CheckedCase, CheckResult } from "../../run/check.js";
import { readOption } from "../../run/options.js";
import type { ScenarioInfo } from "../../run/result.js";
import { differsFromZero, estimate, pairedDifference } from "../../run/statistics.js";
import { valuesOf } from "../../run/summary.js";
import { type Baseline, type BaselineCase, baselineLabels } from "./baseline.js";
import type { GatedCheck, MetricChange } from "./result.js";

const TOLERANCE_BY_DEFAULT = 0.05;
/** Downtime is counted in whole windows, so one more or less is no change. */
const LEAST_DOWNTIME_SECONDS = 1;

export interface BaselineOptions {
  /** How much worse a mean may get, as a share of its saved value; 5% if left out. */
  readonly tolerance?: number | string;
  /** Names the baseline in messages. */
  readonly file?: string;
}

export function toleranceOf({ tolerance }: BaselineOptions): number {
  return readOption("--tolerance", ratio, tolerance) ?? TOLERANCE_BY_DEFAULT;
}

/** The saved case for each that is checked. Throws an InputError if they cannot be paired, which needs no runs. */
export function pairCases(
  cases: readonly { scenario: ScenarioInfo; seeds: readonly number[] }[],
  baseline: Baseline,
  { file = "the baseline" }: BaselineOptions,
): (BaselineCase | undefined)[] {
  const labels = baselineLabels(cases.map(({ scenario }) => scenario));
  const paired = labels.map((label) => baseline.cases.find((saved) => saved.label === label));
  if (paired.every((saved) => !saved)) {
    const held =
      baseline.cases
        .map(({ label }) => label)
        .slice(0, 5)
        .join(", ") || "nothing";
    throw InputError.at(file, `it holds none of the scenarios that are checked, such as ${labels[0]}. It has ${held}`);
  }
  for (const [index, saved] of paired.entries()) {
    const { seeds } = cases[index];
    // A case that reached a limit has no seeds, and fails by itself.
    if (!saved || seeds.length === 0 || saved.seeds.join() === seeds.join()) continue;
    const [was, now] = [saved.seeds, seeds].map((each) => `${each[0]} to ${each.at(-1)}`);
    const advice = `Pass --seed ${saved.seeds[0]} --seeds ${saved.seeds.length}, or save the baseline again`;
    throw InputError.at(file, `${saved.label} was saved on seeds ${was}, and this check has seeds ${now}. ${advice}`);
  }
  return paired;
}

/** 99.9% falling to 96% is forty times the failures, so a share of successes is held to its remainder. */
function slackOf(metric: string, before: number, tolerance: number): number {
  const info = describeMetric(metric);
  const size = info?.unit === "share" && info.better === "higher" ? 1 - before : Math.abs(before);
  return Math.max(size * tolerance, metric === "effectiveDowntime" ? LEAST_DOWNTIME_SECONDS : 0);
}

function changeIn(metric: string, saved: BaselineCase, now: CheckedCase, tolerance: number): MetricChange[] {
  const [before, after] = [saved.metrics[metric], valuesOf(now.runs, metric)];
  const difference = pairedDifference(after, before);
  const change = {
    label: now.label,
    metric,
    before: estimate(before).mean,
    after: estimate(after).mean,
    beforeIsLowerBound: saved.lowerBounds.includes(metric),
    afterIsLowerBound: now.lowerBounds.includes(metric),
    interval: difference.interval,
  };
  if (difference.defined < estimate(before).defined) return [{ ...change, verdict: "lost" }];
  const worsening = (difference.mean ?? 0) * costSign(metric);
  if (Math.abs(worsening) <= slackOf(metric, change.before ?? 0, tolerance)) return [];
  // One seed says nothing of chance, and doubt must not let a change through.
  const sure = difference.interval === null || differsFromZero(difference);
  if (worsening < 0) return sure && !change.afterIsLowerBound ? [{ ...change, verdict: "better" }] : [];
  // A few collapses among ten seeds are within chance, but where there were none they are what a gate is for.
  if (metric === "recovered" && change.before === 1) return [{ ...change, verdict: "worse" }];
  const mayHaveBeenWorse = change.beforeIsLowerBound && !change.afterIsLowerBound;
  return [{ ...change, verdict: sure && !mayHaveBeenWorse ? "worse" : "unsure" }];
}

/** Fails a check that is worse than the baseline by more than chance and the tolerance, seed by seed. */
export function againstBaseline(result: CheckResult, baseline: Baseline, options: BaselineOptions = {}): GatedCheck {
  const { cases } = result;
  const tolerance = toleranceOf(options);
  const paired = pairCases(cases, baseline, options);
  const changes = cases.flatMap((now, index) => {
    const saved = paired[index];
    if (!saved || now.refusal) return [];
    return Object.keys(saved.metrics).flatMap((metric) => changeIn(metric, saved, now, tolerance));
  });
  const fails = ({ verdict }: MetricChange): boolean => verdict === "worse" || verdict === "lost";
  const newCases = cases.filter((_, index) => !paired[index]).map(({ label }) => label);
  const missingCases = baseline.cases.filter((saved) => !paired.includes(saved)).map(({ label }) => label);
  const passed = !changes.some(fails) && newCases.length === 0 && missingCases.length === 0;
  return {
    ...result,
    passed: passed && cases.every((each) => each.passed),
    baseline: {
      release: baseline.release,
      tolerance,
      passed,
      comparedCases: cases.length - newCases.length,
      regressions: changes.filter(fails),
      otherChanges: changes.filter((change) => !fails(change)),
      newCases,
      missingCases,
    },
  };
}
