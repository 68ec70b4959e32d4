import { isAbsolute } from "node:path";
import type { LocatedProblem } from "../input/error.js";
import { SECOND } from "../kernel/time.js";
import type { Run } from "../metrics/run.js";
import { layersOf } from "../model/call/spec.js";
import { edgesOf } from "../model/graph.js";
import { bundledScenarios } from "../scenario/bundled.js";
import type { LoadedScenario } from "../scenario/load.js";
import { RELEASE } from "./release.js";

/** It rises only when a key is removed or changes its meaning. */
export const RESULT_FORMAT_VERSION = 1;

/** Heads every result, so that a later release knows what it is opening. */
export interface Stamp<Kind extends string> {
  readonly format: `retrystorm/${Kind}`;
  readonly formatVersion: number;
  readonly release: string;
}

export function stamp<Kind extends string>(kind: Kind): Stamp<Kind> {
  return { format: `retrystorm/${kind}`, formatVersion: RESULT_FORMAT_VERSION, release: RELEASE };
}

/** One layer of policy on a call. */
export interface CallInfo {
  /** Its metrics and series are under this. */
  readonly path: string;
  readonly caller: string;
  readonly target: string;
  /** Null for the call's own layer. */
  readonly via: string | null;
}

export interface ScenarioInfo {
  readonly name: string;
  /** The name, with the variant if there is one. */
  readonly label: string;
  readonly description: string | null;
  /** As a command takes it: a path, or the name of a bundled scenario. */
  readonly file: string;
  readonly variant: string | null;
  /** `PATH=YAML`, in the order applied. */
  readonly overrides: readonly string[];
  readonly durationSeconds: number;
  /** The bin width of peak rates. */
  readonly binSeconds: number;
  readonly slo: { readonly success: number; readonly latencySeconds: number };
  readonly calls: readonly CallInfo[];
  /** The metrics that its `expect` lines name. */
  readonly expectedMetrics: readonly string[];
}

export function labelOf({ name, variant }: LoadedScenario): string {
  return variant === undefined ? name : `${name} (${variant})`;
}

/** A bundled scenario goes by its name, since its path differs from one machine to the next. */
export function argumentFor({ file }: LoadedScenario): string {
  return (isAbsolute(file) && bundledScenarios().find((bundled) => bundled.file === file)?.name) || file;
}

export function describeScenario(loaded: LoadedScenario): ScenarioInfo {
  const { description, duration, resolution, slo } = loaded.scenario;
  const calls = edgesOf(loaded.scenario).flatMap(({ call, path: callPath, caller, target }) =>
    layersOf(call, callPath).map(({ path }) => ({
      path: path.join("."),
      caller,
      target,
      via: path.length > callPath.length ? String(path.at(-1)) : null,
    })),
  );
  return {
    name: loaded.name,
    label: labelOf(loaded),
    description: description?.trim() ?? null,
    file: argumentFor(loaded),
    variant: loaded.variant ?? null,
    overrides: loaded.overrides,
    durationSeconds: duration / SECOND,
    binSeconds: resolution / SECOND,
    slo: { success: slo.success, latencySeconds: slo.latency / SECOND },
    calls,
    expectedMetrics: [...new Set(loaded.expectations.map(({ metric }) => metric))],
  };
}

/** One for each place, since seeds word the same trouble with different figures. */
export function warningsOf(
  loaded: Pick<LoadedScenario, "warnings" | "located">,
  runs: readonly Run[],
): LocatedProblem[] {
  const byPlace = new Map<string, { warning: LocatedProblem; seeds: Set<number> }>();
  for (const { warnings, seed } of runs) {
    for (const problem of warnings) {
      const key = `${problem.path.join(".")} ${problem.message.replace(/[\d.]+/g, "")}`;
      const seen = byPlace.get(key) ?? { warning: loaded.located(problem), seeds: new Set() };
      byPlace.set(key, seen);
      seen.seeds.add(seed);
    }
  }
  const fromRuns = [...byPlace.values()].map(({ warning, seeds }) =>
    seeds.size === runs.length
      ? warning
      : { ...warning, message: `${warning.message} (in ${seeds.size} of ${runs.length} seeds)` },
  );
  return [...loaded.warnings, ...fromRuns];
}
