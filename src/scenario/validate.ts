import { readField } from "../fields/structure.js";
import type { LocatedProblem } from "../input/error.js";
import { type Problem, RunRefused } from "../kernel/problem.js";
import { contradictions } from "../model/checks/contradictions.js";
import { referenceProblems } from "../model/checks/references.js";
import type { Scenario } from "../model/scenario.js";
import type { Strategies } from "../policy/strategies.js";
import { scenarioField } from "./format.js";
import type { Draft } from "./overrides.js";

/** What stays the same for all the variants and overrides of one file. */
export interface Surroundings {
  readonly strategies: Strategies;
}

export function locateProblem({ locate }: Pick<Draft, "locate">, { path, message }: Problem): LocatedProblem {
  return { ...locate(path), path, message };
}

/** Gives the scenario, or adds all that is wrong with it to `problems`. */
export function validate(draft: Draft, { strategies }: Surroundings, problems: LocatedProblem[]): Scenario | undefined {
  const before = problems.length;
  const add = (found: Iterable<Problem>): void => {
    for (const problem of found) problems.push(locateProblem(draft, problem));
  };
  try {
    const read = readField(scenarioField(strategies), draft.written);
    add(read.problems);
    add(referenceProblems(draft.written));
    if (!read.value || problems.length > before) return undefined;
    const { variants, expect, $schema, ...scenario } = read.value;
    add(contradictions(scenario, strategies));
    return problems.length > before ? undefined : scenario;
  } catch (error) {
    if (!(error instanceof RunRefused)) throw error;
    add([error]);
    return undefined;
  }
}
