import { UnitError } from "../fields/units.js";
import { collecting, InputError, type LocatedProblem, type Location } from "../input/error.js";
import { inlineYaml, parseYamlDocuments } from "../input/yaml.js";
import type { Path } from "../kernel/problem.js";
import { matchPaths, startsWith, valueAt, withValueAt } from "./paths.js";

/** `PATH=YAML` strings, as `--set` takes them, or a map from path to value. They apply in order. */
export type Settings = readonly string[] | Readonly<Record<string, unknown>>;

export interface Override {
  readonly path: string;
  readonly value: unknown;
  /** Where a place inside the value was written. */
  locate(inside: Path): Location;
}

/** An override from outside the file, with its `PATH=YAML`. */
export interface Setting extends Override {
  readonly text: string;
}

/** A scenario's data on its way to being checked, and where each part of it came from. */
export interface Draft {
  readonly written: unknown;
  locate(path: Path): Location;
}

/** Runs one of our own readers of text, and says where that text came from if it is refused. */
export function readAt<Value>(where: Location | string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof UnitError ? InputError.at(where, error.message) : error;
  }
}

function parseSetting(text: string): Setting {
  const file = `--set ${text}`;
  const equals = text.indexOf("=");
  if (equals === -1) throw InputError.at(file, "write PATH=VALUE, such as services.db.workers=8");
  const problems: LocatedProblem[] = [];
  const documents = collecting(problems, () => parseYamlDocuments(text.slice(equals + 1), file));
  if (!documents) throw new InputError(problems.map(({ path, message }) => ({ file, path, message })));
  if (documents.length !== 1) throw InputError.at(file, "give one value after the =");
  return { path: text.slice(0, equals).trim(), value: documents[0].value, text, locate: () => ({ file }) };
}

function settingOf(path: string, value: unknown): Setting {
  return {
    path,
    value,
    // Only on demand, since a sweep makes thousands of these.
    get text(): string {
      return `${path}=${inlineYaml(value ?? null)}`;
    },
    locate(): Location {
      return { file: `--set ${this.text}` };
    },
  };
}

export function readSettings(settings: Settings, problems: LocatedProblem[]): Setting[] {
  if (!Array.isArray(settings)) return Object.entries(settings).map(([path, value]) => settingOf(path, value));
  return settings.flatMap((text) => collecting(problems, () => parseSetting(text)) ?? []);
}

/** The part of `place` that an override answers for: all of it, or from the first parent that it has to add. */
function ownedPart(written: unknown, place: Path): Path {
  const missing = place.findIndex((_, depth) => valueAt(written, place.slice(0, depth + 1)) === undefined);
  return missing === -1 ? place : place.slice(0, missing + 1);
}

interface Applied {
  readonly override: Override;
  readonly before: unknown;
  readonly places: readonly Path[];
  /** The places by their owned parts. Made when the first problem has to be located. */
  owners?: Map<string, Path>;
}

function locateIn(applied: Applied, path: Path): Location | undefined {
  applied.owners ??= new Map(applied.places.map((place) => [ownedPart(applied.before, place).join("."), place]));
  for (let depth = 1; depth <= path.length; depth++) {
    const place = applied.owners.get(path.slice(0, depth).join("."));
    if (place) return applied.override.locate(startsWith(path, place) ? path.slice(place.length) : []);
  }
  return undefined;
}

/** An override whose path leads nowhere is added to `problems` and left out. */
export function applyOverrides(draft: Draft, overrides: readonly Override[], problems: LocatedProblem[]): Draft {
  const applied: Applied[] = [];
  let { written } = draft;
  for (const override of overrides) {
    try {
      const places = matchPaths(written, override.path);
      applied.push({ override, before: written, places });
      for (const place of places) written = withValueAt(written, place, override.value);
    } catch (error) {
      if (!(error instanceof UnitError)) throw error;
      problems.push({ ...override.locate([]), path: [], message: error.message });
    }
  }

  function locate(path: Path): Location {
    for (const each of applied.toReversed()) {
      const location = locateIn(each, path);
      if (location) return location;
    }
    return draft.locate(path);
  }

  return { written, locate };
}
