import { isMapping } from "../../fields/structure.js";
import { suggest } from "../../fields/suggest.js";
import type { Path, Problem } from "../../kernel/problem.js";
import { CALLER_SECTIONS } from "../graph.js";

const MOST_LAYERS = 100;

interface Reference {
  readonly path: Path;
  readonly target: string;
}

function entriesOf(value: unknown): [string, Record<string, unknown>][] {
  if (!isMapping(value)) return [];
  return Object.entries(value).map(([name, entry]) => [name, isMapping(entry) ? entry : {}]);
}

/**
 * Names that lead nowhere, and cycles. It takes the scenario as written, whatever else is wrong with it, so that these
 * are reported together with the other errors.
 */
export function* referenceProblems(written: unknown): Iterable<Problem> {
  if (!isMapping(written)) return;
  const services = entriesOf(written.services).map(([name]) => name);
  const queues = entriesOf(written.queues).map(([name]) => name);
  const callsOf = new Map<string, Reference[]>([...services, ...queues].map((name) => [name, []]));
  const layerPaths: string[] = [];
  for (const name of queues.filter((queue) => services.includes(queue))) {
    yield { path: ["queues", name], message: `a service is named "${name}" too, so calls could not tell them apart` };
  }

  for (const section of CALLER_SECTIONS) {
    for (const [caller, spec] of entriesOf(written[section])) {
      for (const [name, call] of entriesOf(spec.calls)) {
        const callPath = [section, caller, "calls", name];
        const path = call.to === undefined ? callPath : [...callPath, "to"];
        // The validator reports a target that is not text.
        if (typeof call.to === "object") continue;
        const target = String(call.to ?? name);
        layerPaths.push(
          callPath.join("."),
          ...entriesOf(call.via).map(([layer]) => [...callPath, "via", layer].join(".")),
        );
        if (!callsOf.has(target))
          yield { path, message: `unknown service "${target}". ${suggest(target, [...callsOf.keys()])}` };
        else if (section !== "clients") callsOf.get(caller)?.push({ path, target });
      }
    }
  }

  for (const section of ["faults", "actions"]) {
    for (const [index, entry] of [written[section] ?? []].flat().entries()) {
      if (!isMapping(entry) || entry.target === undefined || typeof entry.target === "object") continue;
      const target = String(entry.target);
      const [what, known] =
        typeof entry.kind === "string" && entry.kind.toLowerCase() === "policy"
          ? ["call", layerPaths]
          : ["service", services];
      if (known.includes(target)) continue;
      yield { path: [section, index, "target"], message: `unknown ${what} "${target}". ${suggest(target, known)}` };
    }
  }
  yield* cycleProblems(callsOf);
}

function* cycleProblems(callsOf: ReadonlyMap<string, Reference[]>): Iterable<Problem> {
  const depths = new Map<string, number>();
  const problems: Problem[] = [];
  const trail: string[] = [];

  function depthOf(name: string): number {
    if (depths.has(name)) return depths.get(name) as number;
    let depth = 1;
    trail.push(name);
    for (const { path, target } of callsOf.get(name) ?? []) {
      if (trail.includes(target)) {
        const cycle = [...trail.slice(trail.indexOf(target)), target].join(" -> ");
        problems.push({ path, message: `this call closes a cycle, ${cycle}, in which a request would never end` });
        continue;
      }
      const below = depthOf(target);
      if (below === MOST_LAYERS)
        problems.push({ path, message: `calls go deeper than the limit of ${MOST_LAYERS} layers` });
      depth = Math.max(depth, below + 1);
    }
    trail.pop();
    depths.set(name, depth);
    return depth;
  }

  for (const name of callsOf.keys()) depthOf(name);
  yield* problems;
}
