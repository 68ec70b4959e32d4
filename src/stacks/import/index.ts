import { InputError } from "../../input/error.js";
import { readTextFile } from "../../input/text-file.js";
import type { ConfigText } from "./documents.js";
import { checkPolicies, type ImportedConfig, listChoices, readConfigs, routesNamed } from "./read.js";
import { scenarioText } from "./scenario-text.js";

const MOST_ROUTES = 200;

export interface ImportOptions {
  /** Keeps only the routes with these names. */
  readonly routes?: readonly string[];
  /** Where the scenario will be kept, for the paths in its comments; the current folder if left out. */
  readonly directory?: string;
}

export interface ImportResult extends ImportedConfig {
  /** A runnable, commented scenario in YAML. */
  readonly scenario: string;
}

/** Turns configuration files, given by name or as text, into a scenario. Throws InputError. */
export function importConfigs(
  files: readonly (string | ConfigText)[],
  { routes: selectors = [], directory = "." }: ImportOptions = {},
): ImportResult {
  if (files.length === 0) throw InputError.at("import", "name at least one file");
  const texts = [...new Set(files)].map((file) =>
    typeof file === "string" ? { file, text: readTextFile(file) } : file,
  );
  const names = texts.map(({ file }) => file);
  const { routes: all, notes } = readConfigs(texts);
  const chosen = selectors.flatMap((selector) => {
    const found = routesNamed(all, selector);
    if (found.length === 0) throw InputError.at(`--route ${selector}`, `there is no such route. ${listChoices(all)}`);
    return found;
  });
  const routes = selectors.length === 0 ? all : [...new Set(chosen)];
  if (routes.length > MOST_ROUTES) {
    const message = `${routes.length} routes are past the limit of ${MOST_ROUTES}, so name some with --route`;
    throw InputError.at(names.join(", "), `${message}. ${listChoices(routes)}`);
  }
  checkPolicies(routes);
  return { routes, notes, scenario: scenarioText({ routes, notes }, names, directory) };
}
