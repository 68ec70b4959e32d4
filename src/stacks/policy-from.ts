import { isAbsolute, join } from "node:path";
import { converted, either, type Field, isMapping, list, mapping, optional, required } from "../fields/structure.js";
import { text } from "../fields/values.js";
import { formatLocation } from "../input/error.js";
import { readTextFile } from "../input/text-file.js";
import type { Problem } from "../kernel/problem.js";
import { checkPolicies, type ImportedConfig, listChoices, readConfigs, routesNamed } from "./import/read.js";
import { describeNote, type ImportNote } from "./import/route.js";
import type { Written } from "./overlay.js";

export interface PolicyFrom {
  readonly file: string[];
  readonly route?: string;
}

const files = list(text, 1, 100);
const filesAlone = converted(files, (file): PolicyFrom => ({ file }));
const withRoute = mapping({
  file: required(files, "A configuration file, or a list of them, relative to the scenario."),
  route: optional(text, "Which route, where the files hold several."),
});

export const policyFromField: Field<PolicyFrom> = either<PolicyFrom>([files, withRoute], (input) =>
  isMapping(input) ? withRoute : filesAlone,
);

export interface FilePolicy {
  readonly policy: Written;
  readonly label: string;
  readonly files: readonly string[];
  readonly warnings: readonly string[];
}

const MOST_REMEMBERED = 32;
/** A sweep loads its scenario at every point. Keyed by the files' text, so an edit is always seen. */
const remembered = new Map<string, ImportedConfig>();

function configOf(paths: readonly string[]): ImportedConfig {
  const texts = paths.map((file) => ({ file, text: readTextFile(file) }));
  const key = JSON.stringify(texts);
  const config = remembered.get(key) ?? readConfigs(texts);
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  remembered.set(key, config);
  return config;
}

/** Every run repeats these, so only warnings get a line each. */
function summarise(notes: readonly ImportNote[]): string[] {
  const warnings = notes.filter(({ kind }) => kind === "warning");
  const lists = (["not modelled", "assumed"] as const).flatMap((kind) => {
    const fields = new Set(
      notes.filter((note) => note.kind === kind).map(({ field }) => field.replace(/^(?!kind:)(.*?): .*/s, "$1")),
    );
    return fields.size === 0 ? [] : [`${kind}: ${[...fields].join(", ")}`];
  });
  return [
    ...warnings.map(describeNote),
    ...(lists.length > 0 ? [`${lists.join("; ")}. retrystorm import gives the details`] : []),
  ];
}

/** A choice that fits no route, or several, comes back as a problem. A fault inside a file throws InputError. */
export function policyFromFiles({ file, route: selector }: PolicyFrom, directory: string): FilePolicy | Problem {
  const paths = file.map((each) => (isAbsolute(each) ? each : join(directory, each)));
  const { routes, notes } = configOf(paths);
  const chosen = selector === undefined ? routes : routesNamed(routes, selector);
  if (selector === undefined && chosen.length > 1) {
    const message = `there are ${chosen.length} routes, so write {file: ..., route: NAME}. ${listChoices(routes)}`;
    return { path: [], message };
  }
  if (chosen.length !== 1) {
    const fault =
      chosen.length === 0 ? `there is no route "${selector}"` : `"${selector}" fits ${chosen.length} routes`;
    return { path: ["route"], message: `${fault}. ${listChoices(chosen.length === 0 ? routes : chosen)}` };
  }
  checkPolicies(chosen);
  const [{ policy, system, name, at, notes: own }] = chosen;
  const label = `${system} route ${name} at ${formatLocation({ file: at.file, line: at.line })}`;
  return { policy, label, files: paths, warnings: summarise([...own, ...notes]) };
}
