import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { collecting, InputError, type LocatedProblem } from "../input/error.js";
import { MOST_TEXT_BYTES, readTextFile } from "../input/text-file.js";
import { parseYamlDocuments } from "../input/yaml.js";
import type { LoadedScenario } from "../scenario/load.js";
import { isMeantAsScenario } from "../scenario/source.js";
import type { Session } from "./session.js";

/** Throws the errors of all the files at once. */
export function loadAll(files: readonly string[], session: Session): LoadedScenario[] {
  const problems: LocatedProblem[] = [];
  const loaded = files.flatMap((file) => collecting(problems, () => session.load(file)) ?? []);
  if (problems.length > 0) throw new InputError(problems);
  return loaded;
}

function dataFilesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? dataFilesIn(path) : /\.(?:ya?ml|json)$/i.test(entry.name) ? [path] : [];
    });
}

/** Baselines, traffic and proxy configs live beside scenarios. A file that cannot be read may be a broken scenario. */
function isPlainlyOther(file: string): boolean {
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MOST_TEXT_BYTES) return /\.json$/i.test(file);
  const documents = collecting([], () => parseYamlDocuments(readTextFile(file), file)) ?? [];
  return documents.length > 0 && !documents.some(({ value }) => isMeantAsScenario(value));
}

/** Replaces each folder by the scenarios in and below it, and says which files it passes over. */
export function expandFolders(paths: readonly string[], session: Session): string[] {
  const files = paths.flatMap((path) => {
    let found: string[];
    try {
      if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
      found = dataFilesIn(path);
    } catch (error) {
      throw InputError.at(path, `this cannot be read: ${(error as Error).message}`);
    }
    const others = found.filter(isPlainlyOther);
    for (const file of others) session.note(`Passed over ${file}, which is not a scenario.`);
    if (others.length === found.length)
      throw InputError.at(path, "this folder holds no scenario (.yaml, .yml or .json)");
    return found.filter((file) => !others.includes(file));
  });
  return [...new Set(files)];
}
