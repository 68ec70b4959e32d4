import { parse as parseFileName } from "node:path";
import { collecting, InputError, type LocatedProblem } from "../input/error.js";
import { RunRefused } from "../kernel/problem.js";
import { metricNames } from "../model/simulation.js";
import { type Expectation, parseExpectation } from "./expectation.js";
import type { Changes, LoadedScenario, LocatedExpectation } from "./loaded.js";
import { possibleMetricNames, requireMetric } from "./metric-names.js";
import { applyOverrides, type Draft, readAt, readSettings, type Setting } from "./overrides.js";
import { matchPaths, valueAt } from "./paths.js";
import { overridesOfVariant, type Source } from "./source.js";
import { type Checked, type Surroundings, validate } from "./validate.js";

/** What stays the same for all the variants and overrides of one file. */
export interface Origin extends Surroundings {
  readonly source: Source;
  readonly pluginFiles: readonly string[] | null;
}

/** One variant of a file, with some settings. */
export interface Choice {
  readonly variant: string | undefined;
  readonly settings: readonly Setting[];
}

function setsExpectations({ path }: Setting): boolean {
  return path.startsWith("expect");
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

function changed(origin: Origin, choice: Choice, loaded: LoadedScenario, changes: Changes): LoadedScenario {
  const { variant = choice.variant, set = [] } = changes;
  const problems: LocatedProblem[] = [];
  const added = readSettings(set, problems);
  const next = { variant: variant ?? undefined, settings: [...choice.settings, ...added] };
  const same = next.variant === choice.variant && !added.some(setsExpectations);
  const built = build(origin, next, problems, same ? loaded.expectations : undefined);
  if (!built || problems.length > 0) throw new InputError(problems);
  return built;
}

function assemble(
  origin: Origin,
  choice: Choice,
  { written, locate }: Draft,
  checked: Checked,
  expectations: readonly LocatedExpectation[],
): LoadedScenario {
  const { source, strategies, pluginFiles } = origin;
  let names: readonly string[] | undefined;
  const loaded: LoadedScenario = {
    name: checked.scenario.name ?? parseFileName(source.file).name,
    file: source.file,
    text: source.text,
    variant: choice.variant,
    variantNames: [...source.variants.keys()],
    get overrides(): string[] {
      return choice.settings.map(({ text }) => text);
    },
    written: written as Record<string, unknown>,
    ...checked,
    expectations,
    strategies,
    pluginFiles,
    locate,
    with: (changes) => changed(origin, choice, loaded, changes),
    everyVariant(): LoadedScenario[] {
      const problems: LocatedProblem[] = [];
      const all = buildEveryVariant(origin, choice.settings, problems);
      if (problems.length > 0) throw new InputError(problems);
      return all;
    },
    matchPaths: (path, argument = path) => readAt(argument, () => matchPaths(written, path)),
    metricNames(): readonly string[] {
      try {
        names ??= metricNames(checked.scenario, strategies);
        return names;
      } catch (error) {
        throw error instanceof RunRefused ? new InputError([checked.located(error)]) : error;
      }
    },
    requireMetric: (metric, argument = metric) => readAt(argument, () => requireMetric(metric, loaded.metricNames)),
    goal: (text, argument = `--goal ${text}`) =>
      readAt(argument, () => parseExpectation(text, (metric) => requireMetric(metric, loaded.metricNames))),
  };
  return loaded;
}

/** Adds all that is wrong to `problems`. `kept` are expectations that the choice cannot have changed. */
export function build(
  origin: Origin,
  choice: Choice,
  problems: LocatedProblem[],
  kept?: readonly LocatedExpectation[],
): LoadedScenario | undefined {
  const overrides = [...overridesOfVariant(origin.source, choice.variant), ...choice.settings];
  const draft = applyOverrides(origin.source, overrides, problems);
  const checked = validate(draft, origin, problems);
  const loaded = checked && assemble(origin, choice, draft, checked, kept ?? []);
  if (kept) return loaded;
  function knownNames(typed: string): readonly string[] {
    if (!loaded) return possibleMetricNames(draft.written, typed);
    if (choice.settings.length === 0 || loaded.metricNames().includes(typed)) return loaded.metricNames();
    // A setting may switch off what an expectation measures. That fails `check`, but must not stop a run.
    const asWritten = build(origin, { ...choice, settings: [] }, [], []);
    return asWritten?.metricNames() ?? possibleMetricNames(draft.written, typed);
  }
  const expectations = readExpectations(draft, knownNames, problems);
  return loaded && Object.assign(loaded, { expectations });
}

/** A problem that the scenario as written does not have says which variant brings it about. */
export function buildEveryVariant(
  origin: Origin,
  settings: readonly Setting[],
  problems: LocatedProblem[],
): LoadedScenario[] {
  const seen = new Set<string>();
  return [undefined, ...origin.source.variants.keys()].flatMap((variant) => {
    const found: LocatedProblem[] = [];
    const loaded = build(origin, { variant, settings }, found);
    for (const problem of found) {
      const key = JSON.stringify([problem.file, problem.line, problem.column, problem.message]);
      const message = variant === undefined ? problem.message : `${problem.message} (in variant ${variant})`;
      if (!seen.has(key)) problems.push({ ...problem, message });
      seen.add(key);
    }
    return loaded ?? [];
  });
}
