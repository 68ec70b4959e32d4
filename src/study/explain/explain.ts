import { positiveDuration } from "../../fields/values.js";
import { InputError } from "../../input/error.js";
import { RunRefused } from "../../kernel/problem.js";
import { type Micros, SECOND } from "../../kernel/time.js";
import { scenarioKeys } from "../../model/scenario.js";
import { readOption } from "../../run/options.js";
import { describeScenario, stamp } from "../../run/result.js";
import type { LoadedScenario } from "../../scenario/load.js";
import { valueAt } from "../../scenario/paths.js";
import { PRESETS } from "../../stacks/presets/index.js";
import { type Analysis, analyse } from "./analysis.js";
import type { Hop, Node } from "./call-graph.js";
import { explainCourse, explainWaits, slaFit } from "./calls.js";
import { caveatsOf } from "./caveats.js";
import type { ExplainedCall, ExplainedCaller, ExplainedLayer, ExplainedPreset, Explanation } from "./explanation.js";
import { figuresOf } from "./figures.js";
import { findingsOf } from "./findings/index.js";
import { layerSettings } from "./layer-settings.js";
import type { Layer } from "./layers.js";
import { explainLoad } from "./loads.js";
import { SLO_PATH } from "./patience.js";
import { type Settings, writeSettings } from "./settings.js";

export interface ExplainOptions {
  /** How long users allow an operation, such as `800ms`. It replaces the scenario's `slo.latency`. */
  readonly sla?: string;
}

interface Context {
  readonly loaded: LoadedScenario;
  readonly analysis: Analysis;
  /** The whole scenario, with its defaults. */
  readonly settings: Settings;
  readonly policySources: ReadonlyMap<string, string>;
}

/** Works out what a scenario's policies can do, without running it. Throws InputError. */
export function explain(loaded: LoadedScenario, { sla }: ExplainOptions = {}): Explanation {
  try {
    return explainWith(loaded, statedSlaUs(loaded, sla));
  } catch (error) {
    // A plug-in's backoff may break its contract here as in a run.
    throw error instanceof RunRefused ? new InputError([loaded.located(error)]) : error;
  }
}

function statedSlaUs({ written, scenario }: LoadedScenario, sla: string | undefined): Micros | undefined {
  const inScenario = valueAt(written, SLO_PATH) === undefined ? undefined : scenario.slo.latency;
  return readOption("sla", positiveDuration, sla) ?? inScenario;
}

function explainWith(loaded: LoadedScenario, slaUs: Micros | undefined): Explanation {
  const { scenario, strategies } = loaded;
  const analysis = analyse(scenario, strategies, slaUs);
  const policySources = new Map(loaded.policySources.map(({ path, label }) => [path.join("."), label]));
  const context = { loaded, analysis, policySources, settings: writeSettings(scenario, scenarioKeys(strategies)) };
  const { nodes } = analysis.graph;
  const callers = nodes.map((node) => explainCaller(context, node));
  const loads = nodes.flatMap((node) => (node.section === "services" ? (explainLoad(analysis, node) ?? []) : []));
  return {
    ...stamp("explain"),
    scenario: describeScenario(loaded),
    ...figuresOf(analysis, callers, loads),
    callers,
    loads,
    presets: presetsIn(loaded),
    findings: findingsOf({ ...analysis, loads }, (problem) => loaded.located(problem)),
    caveats: [...caveatsOf(analysis)],
  };
}

function explainCaller(context: Context, node: Node): ExplainedCaller {
  const { calls: _, parallel, ...own } = valueAt(context.settings, node.path) as Settings;
  const settings = node.hops.length > 1 ? { ...own, parallel } : own;
  return { section: node.section, name: node.name, settings, calls: node.hops.map((hop) => explainCall(context, hop)) };
}

function explainCall(context: Context, hop: Hop): ExplainedCall {
  return {
    path: hop.path.join("."),
    name: String(hop.path.at(-1)),
    target: hop.target,
    branches: hop.branches,
    layers: hop.layers.map((layer) => explainLayer(context, hop, layer)),
    outage: explainCourse(hop, "outage"),
    blackhole: explainCourse(hop, "blackhole"),
    timeToGiveUp: hop.layers[0].longestCallUs / SECOND,
  };
}

function explainLayer({ loaded, analysis, settings, policySources }: Context, hop: Hop, layer: Layer): ExplainedLayer {
  return {
    path: layer.path.join("."),
    location: loaded.locate(layer.path),
    policySource: policySources.get(layer.path.join(".")) ?? null,
    settings: layerSettings(valueAt(settings, layer.path) as Settings, layer === hop.layers[0]),
    attempts: layer.attempts,
    idleBecause: layer.idleBecause,
    waits: explainWaits(layer),
    sla: slaFit(analysis, hop, layer),
  };
}

function presetsIn({ policySources }: LoadedScenario): ExplainedPreset[] {
  const used = new Set(policySources.map(({ label }) => label));
  return PRESETS.filter(({ name }) => used.has(`preset ${name}`)).map(({ policy: _, adapt, ...about }) => ({
    ...about,
    adapts: adapt?.says ?? null,
  }));
}
