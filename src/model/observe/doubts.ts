import type { Problem } from "../../kernel/problem.js";
import { type WaitSpec, waitDoubts } from "../../policy/retry.js";
import { layersOf } from "../call/spec.js";
import { edgesOf } from "../graph.js";
import type { Scenario } from "../scenario.js";

/** Settings that have a meaning, though seldom the one intended. They are no errors, so a sweep can pass through them. */
export function doubtfulSettings(scenario: Scenario): Problem[] {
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
