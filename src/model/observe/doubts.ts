import type { Problem } from "../../kernel/problem.js";
import { type WaitSpec, waitDoubts } from "../../policy/retry.js";
import { layersOf } from "../call/spec.js";
import { edgesOf } from "../graph.js";
import type { Scenario } from "../scenario.js";

function doubtfulWaits(scenario: Scenario): Problem[] {
  const retries = [
    ...edgesOf(scenario).flatMap(({ call, path }) =>
      layersOf(call, path).map(({ path, layer }) => ({ path, holder: layer })),
    ),
    ...scenario.actions.map((action, index) => ({ path: ["actions", index], holder: action })),
    ...Object.entries(scenario.queues).map(([name, queue]) => ({ path: ["queues", name], holder: queue })),
  ];
  return retries.flatMap(({ path, holder }) =>
    (["retry", "retryDelay"] as const).flatMap((key) => {
      const spec = (holder as Partial<Record<typeof key, WaitSpec | null>>)[key];
      return spec ? [...waitDoubts(spec)].map((doubt) => ({ ...doubt, path: [...path, key, ...doubt.path] })) : [];
    }),
  );
}

function* doubtfulBreakers(scenario: Scenario): Iterable<Problem> {
  for (const { call, path: callPath, target } of edgesOf(scenario)) {
    if (call.route === "all" || call.ejection || (scenario.services[target]?.instances ?? 1) === 1) continue;
    for (const { path, layer } of layersOf(call, callPath)) {
      if (layer.breaker?.scope !== "target" || layer.breaker.retriesOnly || layer.retry.on.includes("refused"))
        continue;
      const message =
        "the route still picks an instance whose breaker is open, and those calls fail. " +
        "To route around it, use ejection, or add refused to retry.on";
      yield { path: [...path, "breaker", "scope"], message };
    }
  }
}

/** Settings that have a meaning, though seldom the one intended. They are no errors, so a sweep can pass through them. */
export function doubtfulSettings(scenario: Scenario): Problem[] {
  return [...doubtfulWaits(scenario), ...doubtfulBreakers(scenario)];
}
