import type { LocatedProblem, Location } from "../../input/error.js";
import type { Metrics } from "../../metrics/run.js";
import type { ScenarioInfo, Stamp } from "../../run/result.js";
import type { Layer } from "./layers.js";
import type { Settings } from "./settings.js";
import type { Factor } from "./spread.js";

/**
 * What follows from a scenario without running it. Times are in seconds and rates a second.
 * A figure with no bound is Infinity, which JSON writes as null.
 */
export interface Explanation extends Stamp<"explain"> {
  readonly scenario: ScenarioInfo;
  /** The figures by name. One with no bound is null here, and is named in `unbounded`. */
  readonly metrics: Metrics;
  readonly unbounded: readonly string[];
  /** Clients, services and queues, in the order written. */
  readonly callers: readonly ExplainedCaller[];
  /** The services that traffic reaches. */
  readonly loads: readonly ExplainedLoad[];
  readonly presets: readonly ExplainedPreset[];
  /** In the order of the file. */
  readonly findings: readonly PolicyFinding[];
  /** What the figures leave out in this scenario. */
  readonly caveats: readonly string[];
}

export interface ExplainedCaller {
  readonly section: "clients" | "services" | "queues";
  readonly name: string;
  /** Defaults included. */
  readonly settings: Settings;
  readonly calls: readonly ExplainedCall[];
}

export interface ExplainedCall {
  readonly path: string;
  readonly name: string;
  readonly target: string;
  /** Calls that one request makes: more than one in a fan-out. */
  readonly branches: number;
  /** Outermost first. The first has the call's other settings too. */
  readonly layers: readonly ExplainedLayer[];
  /** Through all its layers, when each attempt gets an immediate 503, and when none gets an answer. */
  readonly outage: CallCourse;
  readonly blackhole: CallCourse;
  /** However its target fails. */
  readonly timeToGiveUp: number;
}

export interface CallCourse {
  /** Those that reach the network while the caller still waits, with middling waits. */
  readonly attempts: number;
  readonly givesUpAfter: TimeRange;
  /** A failure that starts with the call and is over by then does not fail it: its last attempt sets out then. */
  readonly ridesOut: TimeRange;
}

export interface TimeRange {
  /** With every wait in the middle of its range. */
  readonly typical: number;
  /** With the shortest and the longest waits; null where a time limit cuts in, so that these are not the extremes. */
  readonly range: readonly [number, number] | null;
}

export interface ExplainedLayer {
  readonly path: string;
  readonly location: Location;
  /** Where its settings came from, such as `preset envoy`; null if they are all its own. */
  readonly policySource: string | null;
  readonly settings: Settings;
  /** Including the first. */
  readonly attempts: number;
  /** Why it makes one attempt although it allows more. */
  readonly idleBecause: Layer["idleBecause"];
  readonly waits: ExplainedWaits | null;
  readonly sla: SlaFit | null;
}

export interface ExplainedWaits {
  /** Before each of the first six retries, in the middle of its range. */
  readonly first: readonly number[];
  /** The least and the most that those add up to. */
  readonly total: readonly [number, number];
}

export interface SlaFit {
  /** The setting that it comes from; `slo.latency` also where the `sla` option stands in for that. */
  readonly from: string;
  readonly limit: number;
  /** What remains after the mean time of everything else that a healthy request does. */
  readonly left: number;
  /** One attempt: the longest that it can take or, where nothing limits it, its mean time when healthy. */
  readonly attempt: number;
  readonly attemptIs: "longest" | "mean";
  /** Whole attempts that fit, with the longest waits between them. */
  readonly attempts: number;
}

export interface ExplainedLoad {
  readonly service: string;
  /** For the source that multiplies it most. */
  readonly worstCaseAmplification: number;
  /** Attempts here for one operation or message of that source. */
  readonly worstCaseAttempts: number;
  /** The same two if no user resubmits. */
  readonly withoutResubmission: { readonly amplification: number; readonly attempts: number };
  /** On the worst way from that source; other ways may multiply less. */
  readonly factors: readonly (Omit<Factor, "path"> & { readonly path: string })[];
  /** With every source at its peak and nothing failing; 0 if there are only bursts. */
  readonly load: number;
  readonly capacity: number;
  /** While a failure lasts, after budgets, over all steady traffic. */
  readonly sustainedAmplification: number;
  /** capacity ÷ sustainedAmplification; null where the capacity has no limit. */
  readonly overloadThreshold: number | null;
  /** What keeps an overload from feeding on itself; null if nothing does. */
  readonly overloadGuard: string | null;
  /** The load above which retries keep a `recovery` from ending; null where nothing sets one back. */
  readonly recoveryThreshold: number | null;
}

export interface ExplainedPreset {
  readonly name: string;
  readonly summary: string;
  readonly version: string;
  readonly source: string;
  readonly evidence: "measured" | "read";
  readonly notModelled: readonly string[];
  /** How its values depend on the scenario, if they do. */
  readonly adapts: string | null;
}

export interface PolicyFinding extends LocatedProblem {
  readonly rule: string;
  readonly fix: string;
}
