import { setImmediate } from "node:timers/promises";
import { positiveShare } from "../../fields/values.js";
import { InputError } from "../../input/error.js";
import { readOption } from "../../run/options.js";
import { describeScenario } from "../../run/result.js";
import type { RunnerOptions } from "../../run/runner.js";
import { type SeedOptions, seedsFor } from "../../run/seeds.js";
import type { LoadedScenario } from "../../scenario/load.js";
import { usualMetrics } from "../usual-metrics.js";
import { readAxes, type Variations } from "./axis.js";
import { countPoints, loadPoint } from "./grid.js";
import { moveInputs } from "./inputs.js";
import { type Patch, patchBetween } from "./patch.js";
import type { SweepOutline } from "./result.js";
import { keptMetrics } from "./tally.js";

const SEEDS_BY_DEFAULT = 5;
const MOVE_BY_DEFAULT = 0.25;
const MOST_RUNS = 500_000;
const MOST_VALUES = 5_000_000;
/** Ctrl-C is noticed only in a pause. */
const PAUSE_EVERY_MS = 50;

export interface SweepOptions extends SeedOptions, RunnerOptions {
  /** The axes of the grid. With `sensitivity`: the paths to move, if not all the guessed ones. */
  readonly vary?: Variations;
  /** Moves one input at a time down and up, in place of a grid. */
  readonly sensitivity?: boolean;
  /** How far, as a share of each value; 25% if left out. */
  readonly by?: number | string;
  /** The metrics to keep. */
  readonly metrics?: readonly string[];
  /** Lines like those of `expect`, which they replace. */
  readonly goals?: readonly string[];
  /** A directory in which finished runs are kept until the sweep ends, so that the same sweep can go on from them. */
  readonly resumeIn?: string;
  /** Is told of runs that were kept or found there. */
  readonly onNote?: (note: string) => void;
}

/** A sweep whose every point has been checked. */
export interface SweepPlan {
  readonly loaded: LoadedScenario;
  readonly outline: SweepOutline;
  /** One for each point. Keeping these costs little memory, and saves checking each point a second time. */
  readonly patches: readonly Patch[];
}

/** Throws an InputError for anything wrong with any point. */
export async function planSweep(loaded: LoadedScenario, options: SweepOptions): Promise<SweepPlan> {
  return options.sensitivity ? planSensitivity(loaded, options) : planGrid(loaded, options);
}

async function planGrid(loaded: LoadedScenario, options: SweepOptions): Promise<SweepPlan> {
  if (options.by !== undefined) throw InputError.at("--by", "it belongs with --sensitivity");
  const planned = readAxes(loaded, options.vary ?? []);
  const axes = planned.map(({ axis }) => axis);
  const ofSeeds = axes.find(({ path }) => /^(?:seeds?|expect\b.*)$/.test(path));
  if (ofSeeds) throw InputError.at(`--vary ${ofSeeds.path}`, "it is the same for every point. Use --seeds or --goal");
  const points = countPoints(loaded, axes);
  // The ends of a grid are where it most often goes wrong, and where a setting most often brings metrics of its own.
  const corners = [0, points - 1].map((point) => loadPoint(loaded, planned, point));
  const common = describe(loaded, corners, points, options);
  const patches: Patch[] = [];
  for (let point = 0, pauseAtMs = 0; point < points; point++) {
    patches.push(patchBetween(loaded.scenario, loadPoint(loaded, planned, point).scenario));
    if (performance.now() < pauseAtMs) continue;
    await setImmediate();
    options.signal?.throwIfAborted();
    pauseAtMs = performance.now() + PAUSE_EVERY_MS;
  }
  return { loaded, outline: { mode: "grid", ...common, axes }, patches };
}

function planSensitivity(loaded: LoadedScenario, options: SweepOptions): SweepPlan {
  const by = readOption("--by", positiveShare, options.by) ?? MOVE_BY_DEFAULT;
  const { vary = [] } = options;
  const patches: Patch[] = [[]];
  const paths = Array.isArray(vary) ? vary : Object.keys(vary).map((path) => `${path}=`);
  const inputs = moveInputs(loaded, paths, by, ({ scenario }) => patches.push(patchBetween(loaded.scenario, scenario)));
  const common = describe(loaded, [], patches.length, options);
  return { loaded, outline: { mode: "sensitivity", ...common, by, inputs }, patches };
}

function describe(
  loaded: LoadedScenario,
  others: readonly LoadedScenario[],
  points: number,
  options: SweepOptions,
): Pick<SweepOutline, "scenario" | "seeds" | "metricNames" | "goals"> {
  const owner = (text: string): LoadedScenario =>
    others.find((each) => each.metricNames().some((name) => name.includes(".") && text.startsWith(name))) ?? loaded;
  const goals = options.goals?.length ? options.goals.map((text) => owner(text).goal(text)) : loaded.expectations;
  for (const metric of options.metrics ?? []) owner(metric).requireMetric(metric, `--metric ${metric}`);
  const shown = options.metrics?.length ? options.metrics : usualMetrics(loaded.metricNames());
  const metricNames = [...new Set([...shown, ...(options.goals?.length ? goals : []).map(({ metric }) => metric)])];

  const seeds = seedsFor(loaded, options, SEEDS_BY_DEFAULT);
  const runs = points * seeds.length;
  if (runs > MOST_RUNS) {
    const message = `${points} points × ${seeds.length} seeds are past the limit of ${MOST_RUNS} runs. Use fewer values or seeds`;
    throw InputError.at("--vary", message);
  }
  const texts = goals.map(({ text }) => text);
  const kept = keptMetrics({ metricNames, goals: texts }).length;
  if (runs * kept > MOST_VALUES) {
    const message = `${runs} runs × ${kept} metrics are past the limit of ${MOST_VALUES} values. Name fewer metrics`;
    throw InputError.at("--metric", message);
  }
  return { scenario: describeScenario(loaded), seeds, metricNames, goals: texts };
}
