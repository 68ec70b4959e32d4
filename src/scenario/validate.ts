import { readField } from "../fields/structure.js";
import type { LocatedProblem } from "../input/error.js";
import { type Problem, RunRefused } from "../kernel/problem.js";
import { contradictions } from "../model/checks/contradictions.js";
import { referenceProblems } from "../model/checks/references.js";
import type { Strategies } from "../policy/strategies.js";
import { scenarioField } from "./format.js";
import type { LoadedScenario } from "./loaded.js";
import type { Draft } from "./overrides.js";
import { startsWith, valueAt } from "./paths.js";
import { type Expanded, expandPolicies } from "./policy-sources.js";
import type { TrafficFiles } from "./traffic/files.js";

export interface Surroundings {
  readonly strategies: Strategies;
  /** What the files that a scenario names are relative to. */
  readonly directory: string;
  readonly traffic: TrafficFiles;
}

export type Checked = Pick<LoadedScenario, "scenario" | "policySources" | "warnings" | "trafficFiles" | "located">;

/** A problem with a key that the user never wrote says where that key came from. */
function locator({ written, locate }: Draft, { value, sources }: Expanded): (problem: Problem) => LocatedProblem {
  return ({ path, message }) => {
    const brought = valueAt(written, path) === undefined && valueAt(value, path) !== undefined;
    const source = brought ? sources.findLast((each) => startsWith(path, each.path)) : undefined;
    return { ...locate(path), path, message: source ? `${message} (from ${source.label})` : message };
  };
}

/** Gives the scenario, or adds all that is wrong with it to `problems`. */
export function validate(draft: Draft, surroundings: Surroundings, problems: LocatedProblem[]): Checked | undefined {
  const { strategies, directory, traffic } = surroundings;
  const before = problems.length;
  const expanded = expandPolicies(draft.written, directory, problems);
  const located = locator(draft, expanded);
  const add = (found: Iterable<Problem>): void => {
    for (const problem of found) problems.push(located(problem));
  };
  try {
    add(expanded.problems);
    add(referenceProblems(expanded.value));
    const read = readField(scenarioField(strategies), expanded.value);
    add(read.problems);
    const replays = traffic.attach(read.value ?? expanded.value, read.value !== undefined);
    add(replays.problems);
    problems.push(...replays.problemsInside);
    if (!read.value || problems.length > before) return undefined;
    const { variants, expect, $schema, ...scenario } = read.value;
    add(contradictions(scenario, strategies));
    if (problems.length > before) return undefined;
    return {
      scenario,
      policySources: expanded.sources,
      warnings: [...expanded.warnings, ...replays.warnings].map(located),
      trafficFiles: replays.files,
      located,
    };
  } catch (error) {
    if (!(error instanceof RunRefused)) throw error;
    add([error]);
    return undefined;
  }
}
