export { formatProblem, InputError, type LocatedProblem, type Location } from "./input/error.js";
export * from "./library/explain.js";
export * from "./library/pages.js";
export * from "./library/stacks.js";
export * from "./library/study.js";
export { describeMetric, type MetricInfo, type MetricUnit } from "./metrics/catalogue.js";
export type { BreakerChange, Ending, InstanceGrid, Mark, Metrics, Run, Span, Timeline } from "./metrics/run.js";
export type { Scenario } from "./model/scenario.js";
export type { Plugin } from "./policy/strategies.js";
export type { Attempt, Gate, Retry, TripRule, Wait } from "./policy/strategy.js";
export { defineBackoff, defineBreaker, defineBudget, defineJitter, defineThrottle } from "./policy/strategy.js";
export { checkVerdict } from "./report/check-verdict.js";
export { comparisonVerdict, type Finding, type Verdict, verdictOf } from "./report/verdict.js";
export type { Band } from "./run/bands.js";
export { type CheckedCase, type CheckedExpectation, type CheckOptions, type CheckResult, check } from "./run/check.js";
export { type CompareOptions, type Comparison, type ComparisonEntry, compare } from "./run/compare.js";
export type { Contender } from "./run/contenders.js";
export { InternalError } from "./run/outcome.js";
export { RELEASE, type ScenarioInfo } from "./run/result.js";
export type { RunnerOptions } from "./run/runner.js";
export type { Sample } from "./run/sample.js";
export { type SimulateOptions, type SimulationResult, simulate } from "./run/simulate.js";
export type { Estimate, Interval } from "./run/statistics.js";
export type { Summary } from "./run/summary.js";
export { bundledScenarios } from "./scenario/bundled.js";
export {
  type LoadedScenario,
  type LoadOptions,
  loadScenario,
  type ParseOptions,
  parseScenario,
} from "./scenario/load.js";
export { loadPlugins } from "./scenario/plugins.js";
