import { InputError } from "../input/error.js";
import { inlineYaml } from "../input/yaml.js";
import type { LoadedScenario } from "../scenario/load.js";

/** A value on one line, as a scenario file would have it. */
export function writeValue(value: unknown): string {
  return typeof value === "object" ? inlineYaml(value) : String(value);
}

/** Undefined if the scenario does not allow these settings. */
export function withIfValid(loaded: LoadedScenario, set: Record<string, unknown>): LoadedScenario | undefined {
  try {
    return loaded.with({ set });
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Whether a setting takes whole numbers only. The scenario's own reader is asked, so that no list can go stale. */
export function takesWholeNumbers(loaded: LoadedScenario, path: string, from: number, to: number): boolean {
  return [from + 0.5, to - 0.5].every((value) => !withIfValid(loaded, { [path]: value }));
}

/** The loader blames the `--set` that a study made; this blames the option that the user gave. */
export function blaming<Value>(option: string, paths: readonly string[], load: () => Value): Value {
  try {
    return load();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const problems = error.problems.map((problem) =>
      paths.some((path) => problem.file.startsWith(`--set ${path}=`))
        ? { ...problem, file: problem.file.replace("--set", option) }
        : problem,
    );
    throw new InputError(problems);
  }
}
