export { formatProblem, InputError, type LocatedProblem, type Location } from "./input/error.js";
export { describeMetric, type MetricInfo, type MetricUnit } from "./metrics/catalogue.js";
export type { BreakerChange, Ending, InstanceGrid, Mark, Metrics, Run, Span, Timeline } from "./metrics/run.js";
export type { Scenario } from "./model/scenario.js";
export type { Plugin } from "./policy/strategies.js";
export type { Attempt, Gate, Retry, TripRule, Wait } from "./policy/strategy.js";
export { defineBackoff, defineBreaker, defineBudget, defineJitter, defineThrottle } from "./policy/strategy.js";
export { checkVerdict } from "./report/check-verdict.js";
export { githubAnnotations } from "./report/ci/annotations.js";
export { junitReport } from "./report/ci/junit.js";
export { markdownReport } from "./report/ci/markdown.js";
export { htmlReport, type PageContext, type PageResult } from "./report/html/index.js";
export { sweepCsv } from "./report/study/csv.js";
export { sweepVerdict } from "./report/study/sweep.js";
export { tippingVerdict } from "./report/study/tipping.js";
export { tuneVerdict } from "./report/study/tune.js";
export { chromeTrace } from "./report/trace/chrome.js";
export { comparisonVerdict, type Finding, type Verdict, verdictOf } from "./report/verdict.js";
export type { Band } from "./run/bands.js";
export { type CheckedCase, type CheckedExpectation, type CheckOptions, type CheckResult, check } from "./run/check.js";
export { type CompareOptions, type Comparison, type ComparisonEntry, compare } from "./run/compare.js";
export type { Contender } from "./run/contenders.js";
export { InternalError } from "./run/outcome.js";
export { RELEASE } from "./run/release.js";
export type { ScenarioInfo } from "./run/result.js";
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
export type { ConfigText } from "./stacks/import/documents.js";
export { type ImportOptions, type ImportResult, importConfigs } from "./stacks/import/index.js";
export type { ImportedRoute, ImportNote } from "./stacks/import/route.js";
export { PRESETS } from "./stacks/presets/index.js";
export type { Preset } from "./stacks/presets/preset.js";
export { type Baseline, baselineOf, readBaseline } from "./study/baseline/baseline.js";
export { againstBaseline, type BaselineOptions } from "./study/baseline/compare.js";
export type { BaselineComparison, GatedCheck, MetricChange } from "./study/baseline/result.js";
export { type ExplainOptions, explain } from "./study/explain/explain.js";
export type {
  ExplainedCall,
  ExplainedCaller,
  ExplainedLayer,
  ExplainedLoad,
  Explanation,
  PolicyFinding,
} from "./study/explain/explanation.js";
export { checkShard } from "./study/shard/check.js";
export { merge } from "./study/shard/merge.js";
export type { Shard } from "./study/shard/shard.js";
export type { SweepOptions } from "./study/sweep/plan.js";
export type { GridResult, SensitivityResult, SweepPoint, SweepResult } from "./study/sweep/result.js";
export { sweep, sweepShard } from "./study/sweep/sweep.js";
export type { Probe, TippingResult } from "./study/tipping/result.js";
export { type TippingOptions, tipping } from "./study/tipping/tipping.js";
export type { Step, Story, Trace } from "./study/trace/story.js";
export { type TraceOptions, trace } from "./study/trace/trace.js";
export type { TunedPolicy, TuneResult } from "./study/tune/result.js";
export { type TuneOptions, tune } from "./study/tune/tune.js";
