import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { suggest } from "../fields/suggest.js";
import { InputError } from "../input/error.js";

/** The scenarios that ship with the package, by name. */
export function bundledScenarios(): { name: string; file: string }[] {
  // The bundles in dist/ lie as deep in the package as this file does.
  const directory = fileURLToPath(new URL("../../scenarios/", import.meta.url));
  const files = existsSync(directory) ? readdirSync(directory).filter((file) => file.endsWith(".yaml")) : [];
  return files
    .map((file) => ({ name: basename(file, ".yaml"), file: join(directory, file) }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** The file that a scenario argument means. One of the user's own comes before a bundled one of the same name. */
export function scenarioFile(fileOrName: string): string {
  if (!/^[\w-]+$/.test(fileOrName)) return fileOrName;
  const bundled = bundledScenarios();
  const file = bundled.find(({ name }) => name === fileOrName)?.file;
  if (existsSync(fileOrName) && (!file || !statSync(fileOrName).isDirectory())) return fileOrName;
  if (file) return file;
  const own = ["yaml", "yml", "json"].map((extension) => `${fileOrName}.${extension}`).find(existsSync);
  const advice = own
    ? suggest(own, [own])
    : suggest(
        fileOrName,
        bundled.map(({ name }) => name),
      );
  throw InputError.at(fileOrName, `there is no such file or bundled scenario. ${advice}`);
}
