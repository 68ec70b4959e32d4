import { SECOND } from "../../kernel/time.js";
import { sum } from "../../metrics/arithmetic.js";
import type { Run } from "../../metrics/run.js";
import type { LayerSpec } from "../../model/call/spec.js";
import type { Scenario } from "../../model/scenario.js";
import { loadOf } from "../../model/traffic/index.js";
import { estimate } from "../../run/statistics.js";
import { valuesOf } from "../../run/summary.js";
import type { LoadedScenario } from "../../scenario/load.js";
import type { ErrorTrial, TunedPolicy } from "./result.js";

const ERROR_RATE = 0.05;
const ENOUGH_OPERATIONS = 2000;
/** Of what plain retries save, the share that a policy must save too. */
const LEAST_SAVED = 0.5;
/** Where retries save nothing, a policy is held to doing no worse, give or take this. */
const CHANCE = 0.005;

/** Long enough for a fair number of operations to start and end. */
function lengthOf({ clients, duration, slo }: Scenario): number {
  const sources = Object.values(clients).flatMap(({ traffic }) => traffic);
  const operationsBy = (us: number): number =>
    sum(
      sources.map((source) => {
        const { total, peakRate, streams } = loadOf(source, us);
        // A closed loop's count depends on the answers. It is taken at a tenth of its fastest, and at most 200/s.
        const closedSeconds = source.kind === "closed" ? Math.max(0, us - (streams[0]?.fromUs ?? us)) / SECOND : 0;
        return total + closedSeconds * Math.min(peakRate / 10, 200);
      }),
    );
  let us = SECOND;
  while (us < duration && !(operationsBy(us) >= ENOUGH_OPERATIONS)) us *= 2;
  return Math.min(duration, us + 2 * slo.latency);
}

/** An error that the calls are set to retry, since `on` is not searched. */
function retriedStatus(layers: readonly LayerSpec[]): number {
  const on = layers.flatMap(({ retry }) => retry.on);
  return on.includes("5xx") || on.includes("503") ? 503 : Number(on.find((status) => /^\d+$/.test(status)) ?? 503);
}

/** Makes any policy's scenario into its trial: no faults but random errors in the services that call nothing. */
export function trialMaker(loaded: LoadedScenario, layers: readonly LayerSpec[]): (scenario: Scenario) => Scenario {
  const leaves = Object.entries(loaded.scenario.services).filter(([, { calls }]) => Object.keys(calls).length === 0);
  const written = leaves.map(([target]) => ({
    kind: "errors",
    target,
    rate: ERROR_RATE,
    errors: retriedStatus(layers),
  }));
  const { faults } = loaded.with({ set: { faults: written, actions: [] } }).scenario;
  const duration = lengthOf(loaded.scenario);
  return (scenario) => ({ ...scenario, faults, actions: [], duration });
}

function meanOf(runs: readonly Run[], metric: string): number | null {
  return estimate(valuesOf(runs, metric)).mean;
}

/**
 * The pass mark, from trials of no retries and of plain ones; null if there are no users to measure.
 * `calm` is today's policy with no errors at all: what is slow even then is not the errors' doing.
 */
export function passMark(
  none: readonly Run[],
  plain: readonly Run[],
  calm: readonly Run[],
  { slo }: Scenario,
): ErrorTrial | null {
  const withoutRetries = meanOf(none, "successRate");
  if (withoutRetries === null) return null;
  const saved = (meanOf(plain, "successRate") ?? 0) - withoutRetries;
  return {
    errorRate: ERROR_RATE,
    withoutRetries,
    needed: withoutRetries + (saved > CHANCE ? saved * LEAST_SAVED : -CHANCE),
    longestP99Seconds: Math.max(
      slo.latency / SECOND,
      ...[plain, calm].map((runs) => 2 * (meanOf(runs, "latency.p99") ?? 0)),
    ),
  };
}

export function judgeTrial(runs: readonly Run[], mark: ErrorTrial | null): TunedPolicy["errorTrial"] {
  const successRate = meanOf(runs, "successRate");
  if (!mark) return { successRate, passed: true };
  const inTime = (meanOf(runs, "latency.p99") ?? 0) <= mark.longestP99Seconds;
  return { successRate, passed: successRate !== null && successRate >= mark.needed && inTime };
}
