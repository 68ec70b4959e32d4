import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import * as kit from "../fields/kit.js";
import { describeInput, isMapping, looseSpelling } from "../fields/structure.js";
import { suggest } from "../fields/suggest.js";
import { InputError, type LocatedProblem } from "../input/error.js";
import { breakerKeys } from "../policy/breaker/states.js";
import { BUILT_IN_STRATEGIES, type Plugin, type Strategies } from "../policy/strategies.js";
import { type AnyStrategy, guarded, messageOf, whereThrown } from "./plugin-guard.js";

type Family = keyof Strategies;

const FAMILIES = Object.keys(BUILT_IN_STRATEGIES) as Family[];
const SHAPE = "{ backoffs: [{ kind, create }] }";
const filesOfPlugins = new WeakMap<Plugin, string>();

async function importPlugin(file: string): Promise<Plugin> {
  if (!existsSync(file) || !statSync(file).isFile()) throw InputError.at(file, "there is no such plug-in file");
  const module = await import(pathToFileURL(file).href).catch((error: unknown) => {
    throw InputError.at(whereThrown(error, file), `the plug-in failed to load: ${messageOf(error)}`);
  });
  // CommonJS that was compiled from `export default` has it one level down.
  const exported = module.default?.__esModule ? module.default.default : module.default;
  if (!isMapping(exported)) {
    throw InputError.at(file, `the default export must be an object such as ${SHAPE}`);
  }
  filesOfPlugins.set(exported, file);
  return exported;
}

/** Imports ES or CommonJS modules whose default export is a `Plugin`. This runs their code. Throws InputError. */
export async function loadPlugins(files: readonly string[]): Promise<Plugin[]> {
  const plugins = new Set<Plugin>();
  for (const file of files) plugins.add(await importPlugin(file));
  strategiesWith([...plugins]);
  return [...plugins];
}

/** The absolute paths from which a worker thread can load these again; null unless `loadPlugins` gave them all. */
export function pluginFilesOf(plugins: readonly Plugin[]): string[] | null {
  const files = plugins.flatMap((plugin) => filesOfPlugins.get(plugin) ?? []);
  return files.length === plugins.length ? files.map((file) => resolve(file)) : null;
}

function faultOfOptions(strategy: AnyStrategy, family: string): string | undefined {
  let options: unknown;
  try {
    options = strategy.options?.(kit) ?? {};
  } catch (error) {
    return `options() threw: ${messageOf(error)}`;
  }
  const example = '(f) => ({ base: f.required(f.duration, "The first wait.") })';
  const areFields =
    isMapping(options) && Object.values(options).every((key) => isMapping(key) && key.kind === "schema");
  if (!areFields) return `options must return a field for each option, as in ${example}`;
  const shared = ["kind", "scope", ...(family === "breakers" ? Object.keys(breakerKeys) : [])];
  const clash = shared.find((key) => Object.hasOwn(options as object, key));
  return clash && `an option cannot be named "${clash}", which has a meaning already`;
}

function faultOfStrategy(strategy: unknown, family: string, taken: readonly { kind: string }[]): string | undefined {
  if (!isMapping(strategy)) return `expected { kind, create }, but found ${describeInput(strategy)}`;
  const { kind } = strategy;
  if (typeof kind !== "string" || looseSpelling(kind) === "") return "kind must be the name that scenarios will use";
  if (["none", ...taken.map((other) => other.kind)].some((name) => looseSpelling(name) === looseSpelling(kind))) {
    return `the kind "${kind}" is taken; choose another name`;
  }
  const broken = ["create", "options", "problems"].find(
    (key) => typeof strategy[key] !== "function" && (key === "create" || strategy[key] !== undefined),
  );
  return broken ? `${broken} must be a function` : faultOfOptions(strategy as unknown as AnyStrategy, family);
}

/** The built-in strategies and those of the plug-ins. Throws InputError if one has the wrong shape or a taken kind. */
export function strategiesWith(plugins: readonly Plugin[]): Strategies {
  if (plugins.length === 0) return BUILT_IN_STRATEGIES;
  const all = Object.fromEntries(FAMILIES.map((family) => [family, [...BUILT_IN_STRATEGIES[family]] as AnyStrategy[]]));
  const problems: LocatedProblem[] = [];
  for (const [number, plugin] of plugins.entries()) {
    const file = filesOfPlugins.get(plugin) ?? `plugins[${number}]`;
    const families = isMapping(plugin) ? Object.entries<unknown>(plugin) : [];
    if (families.length === 0) problems.push({ file, path: [], message: `a plug-in is an object such as ${SHAPE}` });
    for (const [family, strategies] of families) {
      if (!Object.hasOwn(all, family)) {
        problems.push({ file, path: [], message: `unknown key "${family}". ${suggest(family, FAMILIES)}` });
        continue;
      }
      for (const [index, strategy] of [strategies ?? []].flat().entries()) {
        const message = faultOfStrategy(strategy, family, all[family]);
        if (message) problems.push({ file, path: [family, index], message });
        else all[family].push(guarded(family as Family, strategy as AnyStrategy, file));
      }
    }
  }
  if (problems.length > 0) throw new InputError(problems);
  return all as unknown as Strategies;
}
