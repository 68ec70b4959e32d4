import { describeInput, isMapping } from "../fields/structure.js";
import { suggest } from "../fields/suggest.js";
import { InputError, type LocatedProblem } from "../input/error.js";
import { parseYamlDocuments, type YamlDocument } from "../input/yaml.js";
import type { Path } from "../kernel/problem.js";
import type { Draft, Override } from "./overrides.js";
import { callerPaths, callPaths } from "./paths.js";

const MOST_VARIANTS = 1_000;
/** `compare` and `check` hold a whole scenario for each variant. */
const MOST_PARTS_IN_VARIANTS = 100_000;

/** A scenario's text, parsed once for all its variants and overrides. */
export interface Source extends Draft {
  readonly file: string;
  readonly text: string;
  readonly variants: ReadonlyMap<string, readonly Override[]>;
}

const TELLING_KEYS = ["duration", "clients", "queues", "faults", "variants", "expect"];

/** Even a broken one. Other tools' files have a `version` and `services` too. */
export function isMeantAsScenario(value: unknown): boolean {
  return isMapping(value) && TELLING_KEYS.some((key) => key in value);
}

function onlyDocument(text: string, file: string, problems: LocatedProblem[]): YamlDocument {
  const [document, second] = parseYamlDocuments(text, file, problems).filter(({ value }) => value !== null);
  if (!document)
    throw InputError.at({ file, line: 1, column: 1 }, 'the file is empty. "retrystorm init" writes a starter');
  if (isMapping(document.value) && !("version" in document.value) && !isMeantAsScenario(document.value)) {
    const advice = "\"retrystorm import\" makes one from a proxy's or a client's configuration";
    throw InputError.at(
      document.locate([]),
      `this is not a scenario: it has no version, duration or clients. ${advice}`,
    );
  }
  if (second) {
    throw InputError.at(second.locate([]), "a second document starts here. A file holds one scenario; use variants");
  }
  if (!isMapping(document.value)) {
    const found = describeInput(document.value);
    throw InputError.at(
      document.locate([]),
      `a scenario is a mapping that starts with "version: 1", but found ${found}`,
    );
  }
  return document;
}

function readVariants({ value, locate }: YamlDocument, problems: LocatedProblem[]): Map<string, Override[]> {
  function entriesAt(path: Path, written: unknown, expected: string): [string, unknown][] {
    if (isMapping(written)) return Object.entries(written);
    if (written !== undefined && written !== null) {
      problems.push({ ...locate(path), path, message: `expected ${expected}, but found ${describeInput(written)}` });
    }
    return [];
  }
  const variants = entriesAt(["variants"], (value as { variants?: unknown }).variants, "a mapping from names");
  if (variants.length > MOST_VARIANTS) {
    throw InputError.at(locate(["variants"]), `${variants.length} variants are past the limit of ${MOST_VARIANTS}`);
  }
  const parts = callerPaths(value).length + callPaths(value).length;
  if (variants.length * parts > MOST_PARTS_IN_VARIANTS) {
    const size = `${variants.length} variants × ${parts} clients, services, queues and calls`;
    const advice = "Share the variants among several files, or use sweep";
    throw InputError.at(locate(["variants"]), `${size} are past the limit of ${MOST_PARTS_IN_VARIANTS}. ${advice}`);
  }
  return new Map(
    variants.map(([name, changes]) => [
      name,
      entriesAt(["variants", name], changes, "a mapping from paths to values").map(([path, value]) => ({
        path,
        value,
        locate: (inside: Path) => locate(["variants", name, path, ...inside]),
      })),
    ]),
  );
}

/** Throws InputError if nothing can be read. Lesser mistakes are added to `problems`. */
export function readSource(text: string, file: string, problems: LocatedProblem[]): Source {
  const document = onlyDocument(text, file, problems);
  return { file, text, written: document.value, locate: document.locate, variants: readVariants(document, problems) };
}

export function overridesOfVariant({ file, variants }: Source, name: string | undefined): readonly Override[] {
  const overrides = name === undefined ? [] : variants.get(name);
  if (overrides) return overrides;
  throw InputError.at(file, `unknown variant "${name}". ${suggest(name as string, [...variants.keys()])}`);
}
