import { parse as parseFileName } from "node:path";
import { collecting, InputError, type LocatedProblem, type Location } from "../input/error.js";
import { type Path, type Problem, RunRefused } from "../kernel/problem.js";
import type { Scenario } from "../model/scenario.js";
import { metricNames } from "../model/simulation.js";
import type { Strategies } from "../policy/strategies.js";
import { type Expectation, parseExpectation } from "./expectation.js";
import { possibleMetricNames, requireMetric } from "./metric-names.js";
import { applyOverrides, type Draft, readAt, readSettings, type Setting, type Settings } from "./overrides.js";
import { matchPaths, valueAt } from "./paths.js";
import { overridesOfVariant, type Source } from "./source.js";
import { locateProblem, type Surroundings, validate } from "./validate.js";

export interface Changes {
  /** Null is the scenario as written. */
  readonly variant?: string | null;
  /** Applied after the variant. */
  readonly set?: Settings;
}

export interface LocatedExpectation extends Expectation {
  readonly location: Location;
}

export interface Origin extends Surroundings {
  readonly source: Source;
  readonly pluginFiles: readonly string[];
  readonly portable: boolean;
}

/** One variant of a file with some settings. */
interface Choice {
  readonly variant: string | undefined;
  readonly settings: readonly Setting[];
}

function readExpectations(
  { written, locate }: Draft,
  knownNames: (typed: string) => readonly string[],
  problems: LocatedProblem[],
): LocatedExpectation[] {
  return [valueAt(written, ["expect"]) ?? []].flat().flatMap((line, index) => {
    // The validator reports a line that is not text.
    if (typeof line === "object") return [];
    const location = locate(["expect", index]);
    const read = (): Expectation =>
      parseExpectation(String(line), (metric) => requireMetric(metric, () => knownNames(metric)));
    return collecting(problems, () => ({ ...readAt(location, read), location })) ?? [];
  });
}

/** A checked scenario, with what is needed to vary it and to trace any part of it back to where it was written. */
export class LoadedScenario {
  /** Its own `name`, or else its file's. */
  readonly name: string;
  readonly file: string;
  readonly text: string;
  readonly variant: string | undefined;
  readonly variantNames: readonly string[];
  /** The data as written, after the variant and the overrides, with presets still by name. Do not change it. */
  readonly written: Readonly<Record<string, unknown>>;
  readonly scenario: Scenario;
  readonly strategies: Strategies;
  /** Absolute paths, for `loadPlugins` on a worker thread. */
  readonly pluginFiles: readonly string[];
  /** False if a plug-in was given as an object, which only this thread has. */
  readonly portable: boolean;
  /** Where a place in the scenario was written: in the file, in a variant or in a `--set`. */
  readonly locate: (path: Path) => Location;
  readonly #origin: Origin;
  readonly #settings: readonly Setting[];
  #expectations: readonly LocatedExpectation[] = [];
  #metricNames?: readonly string[];

  private constructor(origin: Origin, { variant, settings }: Choice, draft: Draft, scenario: Scenario) {
    const { file, text, variants } = origin.source;
    this.name = scenario.name ?? parseFileName(file).name;
    this.file = file;
    this.text = text;
    this.variant = variant;
    this.variantNames = [...variants.keys()];
    this.written = draft.written as Record<string, unknown>;
    this.scenario = scenario;
    this.strategies = origin.strategies;
    this.pluginFiles = origin.pluginFiles;
    this.portable = origin.portable;
    this.locate = draft.locate;
    this.#origin = origin;
    this.#settings = settings;
  }

  /** If the file has errors, those of its other variants are reported with them. */
  static first(
    origin: Origin,
    variant: string | undefined,
    settings: Setting[],
    problems: LocatedProblem[],
  ): LoadedScenario {
    const own: LocatedProblem[] = [];
    const loaded = LoadedScenario.build(origin, { variant, settings }, own);
    if (loaded && problems.length + own.length === 0) return loaded;
    // Settings are meant for the chosen variant, and may not suit the others.
    if (settings.length === 0) LoadedScenario.buildEach(origin, settings, problems);
    throw new InputError([...problems, ...(settings.length === 0 ? [] : own)]);
  }

  /** `kept` are expectations that the choice cannot have changed. */
  private static build(
    origin: Origin,
    choice: Choice,
    problems: LocatedProblem[],
    kept?: readonly LocatedExpectation[],
  ): LoadedScenario | undefined {
    const overrides = [...overridesOfVariant(origin.source, choice.variant), ...choice.settings];
    const draft = applyOverrides(origin.source, overrides, problems);
    const scenario = validate(draft, origin, problems);
    const loaded = scenario && new LoadedScenario(origin, choice, draft, scenario);
    // A setting may switch off what the file's expectations measure. That fails `check`, but must not stop a run.
    const exact = choice.settings.every(({ path }) => path.startsWith("expect"));
    const knownNames = (typed: string): readonly string[] =>
      loaded && exact ? loaded.metricNames() : possibleMetricNames(draft.written, typed);
    const expectations = kept ?? readExpectations(draft, knownNames, problems);
    if (loaded) loaded.#expectations = expectations;
    return loaded;
  }

  /** A problem that the scenario as written does not have says which variant brings it about. */
  private static buildEach(origin: Origin, settings: readonly Setting[], problems: LocatedProblem[]): LoadedScenario[] {
    const seen = new Set<string>();
    return [undefined, ...origin.source.variants.keys()].flatMap((variant) => {
      const found: LocatedProblem[] = [];
      const loaded = LoadedScenario.build(origin, { variant, settings }, found);
      for (const problem of found) {
        const key = JSON.stringify([problem.file, problem.line, problem.column, problem.message]);
        const message = variant === undefined ? problem.message : `${problem.message} (in variant ${variant})`;
        if (!seen.has(key)) problems.push({ ...problem, message });
        seen.add(key);
      }
      return loaded ?? [];
    });
  }

  get expectations(): readonly LocatedExpectation[] {
    return this.#expectations;
  }

  /** What `--set` would take to give this scenario: `PATH=YAML`, in order. */
  get overrides(): string[] {
    return this.#settings.map(({ text }) => text);
  }

  /** The same file with another variant, or with more settings after the present ones. Throws InputError. */
  with({ variant = this.variant, set = [] }: Changes): LoadedScenario {
    const problems: LocatedProblem[] = [];
    const added = readSettings(set, problems);
    const choice = { variant: variant ?? undefined, settings: [...this.#settings, ...added] };
    const same = choice.variant === this.variant && !added.some(({ path }) => path.startsWith("expect"));
    const loaded = LoadedScenario.build(this.#origin, choice, problems, same ? this.#expectations : undefined);
    if (!loaded || problems.length > 0) throw new InputError(problems);
    return loaded;
  }

  /** The scenario as written, then each variant, all with the present settings. Throws the errors of all at once. */
  everyVariant(): LoadedScenario[] {
    const problems: LocatedProblem[] = [];
    const all = LoadedScenario.buildEach(this.#origin, this.#settings, problems);
    if (problems.length > 0) throw new InputError(problems);
    return all;
  }

  /** Puts a run's warning, or a RunRefused, at its file and line. */
  located(problem: Problem): LocatedProblem {
    return locateProblem(this, problem);
  }

  /** The places that a path with wildcards names. Throws an InputError that blames `argument` if there is none. */
  matchPaths(path: string, argument = path): Path[] {
    return readAt(argument, () => matchPaths(this.written, path));
  }

  /** The metrics that its runs have. The first call builds the model. */
  metricNames(): readonly string[] {
    try {
      this.#metricNames ??= metricNames(this.scenario, this.strategies);
      return this.#metricNames;
    } catch (error) {
      throw error instanceof RunRefused ? new InputError([this.located(error)]) : error;
    }
  }

  /** Throws an InputError that blames `argument` unless its runs have this metric. */
  requireMetric(metric: string, argument = metric): void {
    readAt(argument, () => requireMetric(metric, () => this.metricNames()));
  }

  /** Reads an expectation from the command line. Throws an InputError that blames `argument`. */
  goal(text: string, argument = `--goal ${text}`): Expectation {
    return readAt(argument, () => parseExpectation(text, (metric) => this.requireMetric(metric, argument)));
  }
}
