import type { Problem } from "../kernel/problem.js";

/** Metric name to value: times in seconds, shares from 0 to 1, null where undefined. See `describeMetric`. */
export type Metrics = Record<string, number | null>;

/** A stretch of simulated time, in seconds. */
export interface Span {
  readonly from: number;
  readonly until: number;
}

/**
 * How users stood when the run stopped.
 * - `recovered`: service was good, and had stayed so (a run that was never down ends this way too)
 * - `fault-active`: down, and a fault had not ended yet
 * - `draining`: down, but the backlog was shrinking, a recovery or success was gaining, or callers were only waiting
 * - `stuck`: down or relapsing, with no sign of getting better
 * - `unjudged`: too few operations to say
 */
export type Ending = "recovered" | "fault-active" | "draining" | "stuck" | "unjudged";

/** What one seed of one scenario gave. Plain data. */
export interface Run {
  readonly seed: number;
  readonly metrics: Metrics;
  /** Names of metrics that the end of the run cut short: the true value is at least the one given. */
  readonly lowerBounds: readonly string[];
  readonly ending: Ending;
  /** When users were down, in order. */
  readonly downtime: readonly Span[];
  /** From the incident's first second to its last; null if there was none. */
  readonly incident: Span | null;
  readonly warnings: readonly Problem[];
  /** Present when asked for. */
  readonly timeline?: Timeline;
}

export interface Timeline {
  /** Point i of each series covers [i, i + 1) × stepSeconds. There are at most 1,200 points. */
  readonly stepSeconds: number;
  /** The bin width behind `peakRate`, as a metric and as a series. A step is a whole number of bins. */
  readonly binSeconds: number;
  /**
   * Rates are a second, averaged over the step; levels are the highest seen at the end of a bin in the step.
   * Users: `operations`, `goodput`, `failures` (rates), `latency.p50`, `latency.p99` (null with no success).
   * Under `services.NAME.`: `firstAttempts`, `retries` (made at this layer or any above), `peakRate`, `goodput`
   * (rates), `queueDepth`, `busyWorkers` (levels), and where they apply `capacity` (a rate; null where workers are
   * unlimited), `recoveryProgress` (0 to 1, of the slowest instance), `instances`, `cacheHitRate`.
   * Under a call's path, with a breaker: `breaker.openShare`.
   * Under `queues.NAME.`: `backlog`, `oldestAge` (levels), `deliveries`, `deadLetters` (rates).
   * With logs: `logs.lines`, `logs.droppedLines` (rates). With billing: `cost` (a rate).
   */
  readonly series: Readonly<Record<string, readonly (number | null)[]>>;
  /** Faults and operator actions. One that takes no time has `until` equal to `from`. */
  readonly marks: readonly Mark[];
  /** The first 1,000 changes of each call's breakers, in order of time. */
  readonly breakerChanges: readonly BreakerChange[];
  /** By service name, for those with more than one instance. */
  readonly instances: Readonly<Record<string, InstanceGrid>>;
}

export interface Mark extends Span {
  readonly source: "fault" | "action";
  readonly kind: string;
  readonly target: string;
}

export interface BreakerChange {
  readonly at: number;
  /** The call's path, such as `clients.app.calls.server`. */
  readonly call: string;
  /** Null where the breaker's scope does not tell callers, or targets, apart. */
  readonly callerInstance: number | null;
  readonly targetInstance: number | null;
  readonly state: "open" | "half-open" | "ramping" | "closed";
}

/** One row an instance and at most 60 columns. Past 1,000 rows, each shows the worst of `instancesPerRow` neighbours. */
export interface InstanceGrid {
  readonly stepSeconds: number;
  readonly instancesPerRow: number;
  /** Rates a second. */
  readonly attempts: readonly (readonly number[])[];
  readonly retries: readonly (readonly number[])[];
  /** Mean seconds from sending an attempt to its answer or timeout; null where none ended. */
  readonly latency: readonly (readonly (number | null)[])[];
}
