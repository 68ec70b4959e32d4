import { SECOND } from "../../kernel/time.js";
import type { Metrics } from "../../metrics/run.js";
import type { Analysis } from "./analysis.js";
import { longestCallsUs } from "./calls.js";
import type { ExplainedCaller, ExplainedLoad, Explanation } from "./explanation.js";

/** The explanation's numbers under flat names, as a run gives its metrics. */
export function figuresOf(
  { graph }: Analysis,
  callers: readonly ExplainedCaller[],
  loads: readonly ExplainedLoad[],
): Pick<Explanation, "metrics" | "unbounded"> {
  const figures: Metrics = {};
  const add = (prefix: string, own: Metrics): void => {
    for (const [name, value] of Object.entries(own)) figures[`${prefix}.${name}`] = value;
  };
  const amplifications = loads.map(({ worstCaseAmplification }) => worstCaseAmplification);
  figures.worstCaseAmplification = loads.length > 0 ? Math.max(...amplifications) : null;
  const byService = new Map(loads.map((load) => [load.service, load]));
  for (const node of graph.nodes) {
    if (node.section === "clients") add(node.path.join("."), { timeToGiveUp: longestCallsUs(node) / SECOND });
    if (node.section !== "services") continue;
    const load = byService.get(node.name);
    add(node.path.join("."), {
      ...Object.fromEntries(LOAD_FIGURES.map((name) => [name, load?.[name] ?? null])),
      worstCaseAmplificationWithoutResubmission: load?.withoutResubmission.amplification ?? null,
    });
  }
  for (const { path, timeToGiveUp, outage, layers } of callers.flatMap(({ calls }) => calls)) {
    add(path, { timeToGiveUp, outageRiddenOut: outage.ridesOut.typical });
    for (const layer of layers) add(layer.path, { attemptsWithinSla: layer.sla?.attempts ?? null });
  }
  const unbounded = Object.keys(figures).filter((name) => figures[name] === Infinity);
  for (const name of unbounded) figures[name] = null;
  return { metrics: figures, unbounded };
}

const LOAD_FIGURES = [
  "worstCaseAmplification",
  "worstCaseAttempts",
  "load",
  "capacity",
  "sustainedAmplification",
  "overloadThreshold",
  "recoveryThreshold",
] as const;
