import { dirname } from "node:path";
import { InputError, type LocatedProblem } from "../input/error.js";
import { readTextFile } from "../input/text-file.js";
import type { Plugin } from "../policy/strategies.js";
import { build, buildEveryVariant, type Origin } from "./build.js";
import { scenarioFile } from "./bundled.js";
import type { Changes, LoadedScenario } from "./loaded.js";
import { readSettings } from "./overrides.js";
import { pluginFilesOf, strategiesWith } from "./plugins.js";
import { readSource } from "./source.js";
import { TrafficFiles } from "./traffic/files.js";

export type { Changes, LoadedScenario, LocatedExpectation } from "./loaded.js";

export interface LoadOptions extends Changes {
  /** Objects of your own, or what `loadPlugins` gave. */
  readonly plugins?: readonly Plugin[];
}

export interface ParseOptions extends LoadOptions {
  /** Names the text in messages. Files that the scenario refers to are found beside it. */
  readonly file?: string;
}

/** Reads a scenario from YAML or JSON text. Throws an InputError with all that is wrong. It never runs code. */
export function parseScenario(text: string, options: ParseOptions = {}): LoadedScenario {
  const { file = "scenario", variant, set = [], plugins = [] } = options;
  const problems: LocatedProblem[] = [];
  const source = readSource(text, file, problems);
  const settings = readSettings(set, problems);
  const origin: Origin = {
    source,
    directory: dirname(file),
    traffic: new TrafficFiles(dirname(file)),
    strategies: strategiesWith(plugins),
    pluginFiles: pluginFilesOf(plugins),
  };
  const own: LocatedProblem[] = [];
  const loaded = build(origin, { variant: variant ?? undefined, settings }, own);
  if (loaded && problems.length + own.length === 0) return loaded;
  // Settings are meant for the chosen variant, and may not suit the others.
  if (settings.length > 0) throw new InputError([...problems, ...own]);
  buildEveryVariant(origin, settings, problems);
  throw new InputError(problems);
}

/** Reads a scenario from a file, or a bundled one by its name. Throws an InputError with all that is wrong. */
export function loadScenario(fileOrBundledName: string, options: LoadOptions = {}): LoadedScenario {
  const file = scenarioFile(fileOrBundledName);
  return parseScenario(readTextFile(file), { ...options, file });
}
