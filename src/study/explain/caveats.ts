import { writeDuration } from "../../fields/units.js";
import { GATE_NAMES } from "../../model/call/gates.js";
import { BUILT_IN_STRATEGIES } from "../../policy/strategies.js";
import type { Analysis } from "./analysis.js";

/** What the figures leave out, where the scenario has such a thing. */
export function* caveatsOf({ graph, layers }: Analysis): Iterable<string> {
  const specs = layers.map(({ layer }) => layer.spec);
  if (specs.some((spec) => GATE_NAMES.some((name) => spec[name]))) {
    yield "The worst case and the times suppose that no budget, breaker, throttle or bulkhead acts. " +
      "The load thresholds allow for budgets.";
  }
  const builtIn = BUILT_IN_STRATEGIES.budgets.map(({ kind }) => kind);
  for (const kind of new Set(specs.flatMap(({ budget }) => budget?.kind ?? []))) {
    if (!builtIn.includes(kind)) yield `The budget ${kind} is a plug-in's, and is taken to allow every retry.`;
  }
  if (layers.some(({ layer }) => layer.attempts > 1 && layer.heedsRetryAfter)) {
    yield "The times use each policy's own waits. A Retry-After that it heeds changes them.";
  }
  for (const { kind, target, at } of graph.scenario.actions) {
    if (kind === "policy" || kind === "scale") {
      yield `An action changes ${target} at ${writeDuration(at)}. The figures are for the time before that.`;
    }
  }
  for (const [name, { autoscale }] of Object.entries(graph.scenario.services)) {
    if (autoscale) yield `The capacity of ${name} is for the instances that it starts with.`;
  }
}
