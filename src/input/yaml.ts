import { type ErrorCode, LineCounter, parseAllDocuments, type YAMLError } from "yaml";
import type { Path } from "../kernel/problem.js";
import { InputError, type LocatedProblem, type Location } from "./error.js";
import { TOO_DEEP, YamlData } from "./yaml-data.js";

export interface YamlDocument {
  /** Plain data. Aliases share one object, so copy before changing anything. */
  readonly value: unknown;
  /** The key or list item at `path`, through aliases and merge keys; or else the nearest one above it. */
  locate(path: Path): Location;
}

const COLON_OR_INDENT = 'check the indentation here, and put quotes around any text that holds ": "';
const PLAINER_MESSAGES: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: "this line is indented with a tab, and YAML allows only spaces",
  BLOCK_AS_IMPLICIT_KEY: COLON_OR_INDENT,
  MULTILINE_IMPLICIT_KEY: 'expected "key: value" here, with a space after the colon',
  RESOURCE_EXHAUSTION: TOO_DEEP,
};

/** What follows a syntax error is mostly its echo, so only the first counts, with any tabs since they cause the rest. */
function causesAmong(errors: readonly YAMLError[]): YAMLError[] {
  const tabs = errors.filter(({ code }) => code === "TAB_AS_INDENT");
  const [first] = errors.toSorted((a, b) => a.pos[0] - b.pos[0]);
  return tabs.length > 0 ? tabs : [first];
}

/**
 * Reads YAML or JSON. Throws InputError, except that mistakes which leave the rest readable, such as a duplicate key,
 * are added to `mistakes` if that is given.
 */
export function parseYamlDocuments(text: string, file: string, mistakes?: LocatedProblem[]): YamlDocument[] {
  const lineCounter = new LineCounter();
  const at = (offset: number): Location => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line, column: col };
  };
  const source = text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  // The core schema keeps `on` and `no` as text even under %YAML 1.1. YamlData checks keys in linear time.
  const documents = parseAllDocuments(source, {
    lineCounter,
    schema: "core",
    resolveKnownTags: false,
    merge: false,
    uniqueKeys: false,
    prettyErrors: false,
  });
  const errors = documents.flatMap((document) => document.errors);
  if (errors.length > 0) {
    throw new InputError(
      causesAmong(errors).map(({ code, pos, message }) => ({
        ...at(pos[0]),
        path: [],
        message: PLAINER_MESSAGES[code] ?? `this is not valid YAML or JSON: ${message}`,
      })),
    );
  }
  const found = mistakes ?? [];
  const read = documents.map(({ contents }) => new YamlData(contents, at, found));
  if (!mistakes && found.length > 0) throw new InputError(found);
  return read.map((data) => ({ value: data.value, locate: (path) => at(data.offsetOf(path)) }));
}
