import * as v from "valibot";
import { readField } from "../../fields/structure.js";
import { InputError } from "../../input/error.js";
import { describeMetric } from "../../metrics/catalogue.js";
import type { CheckResult } from "../../run/check.js";
import { type ScenarioInfo, type Stamp, stamp } from "../../run/result.js";
import { valuesOf } from "../../run/summary.js";
import { readStored } from "../stored.js";
import { usualMetrics } from "../usual-metrics.js";

export interface BaselineCase {
  readonly label: string;
  readonly seeds: readonly number[];
  /** The metrics that are gated, with a value for each seed. */
  readonly metrics: Readonly<Record<string, readonly (number | null)[]>>;
  readonly lowerBounds: readonly string[];
}

export interface Baseline extends Stamp<"baseline"> {
  readonly cases: readonly BaselineCase[];
}

/** What cases go by in a baseline: their labels, with the file where two share one, so that files can move. */
export function baselineLabels(cases: readonly ScenarioInfo[]): string[] {
  const labels = cases.map(({ label }) => label);
  return cases.map(({ label, file }) =>
    labels.indexOf(label) === labels.lastIndexOf(label) ? label : `${label} in ${file}`,
  );
}

/** What later checks are held to. Throws an InputError if a case did not run to its end. */
export function baselineOf({ cases, release }: CheckResult): Baseline {
  const refusals = cases.flatMap(({ refusal }) => refusal ?? []);
  if (refusals.length > 0) throw new InputError(refusals);
  const labels = baselineLabels(cases.map(({ scenario }) => scenario));
  const saved = cases.map(({ seeds, metrics, runs, scenario, lowerBounds }, index) => {
    const gated = [...usualMetrics(Object.keys(metrics)), ...scenario.expectedMetrics].filter(
      (name) => describeMetric(name)?.better && typeof metrics[name] === "number",
    );
    return {
      label: labels[index],
      seeds,
      metrics: Object.fromEntries(gated.map((name) => [name, valuesOf(runs, name)])),
      lowerBounds: lowerBounds.filter((name) => gated.includes(name)),
    };
  });
  return { ...stamp("baseline"), release, cases: saved };
}

const SAVE_AGAIN = "check --save-baseline FILE writes one";

const savedCase = v.pipe(
  v.object({
    label: v.string(),
    seeds: v.pipe(v.array(v.number()), v.nonEmpty()),
    metrics: v.record(v.string(), v.array(v.nullable(v.number()))),
    lowerBounds: v.array(v.string()),
  }),
  v.check(({ metrics }) => Object.keys(metrics).length > 0, "it has no metrics"),
  v.check(
    ({ metrics, seeds }) => Object.values(metrics).every(({ length }) => length === seeds.length),
    "a metric lacks a value for each seed",
  ),
  v.check(
    ({ metrics }) => Object.keys(metrics).every((name) => describeMetric(name)?.better),
    "it has an unknown metric",
  ),
);

/** Throws an InputError unless the file is a whole baseline. */
export function readBaseline(file: string): Baseline {
  const stored = readStored(file, "baseline", SAVE_AGAIN);
  const [problem] = readField(v.object({ cases: v.array(savedCase) }), stored).problems;
  if (!problem) return stored as Baseline;
  throw new InputError([
    { file, path: problem.path, message: `this baseline is damaged: ${problem.message}. ${SAVE_AGAIN}` },
  ]);
}
