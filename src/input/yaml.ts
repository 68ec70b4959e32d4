import {
  Composer,
  type CST,
  type Document,
  type ErrorCode,
  Lexer,
  LineCounter,
  Parser,
  stringify,
  type YAMLError,
} from "yaml";
import type { Path } from "../kernel/problem.js";
import { InputError, type LocatedProblem, type Location } from "./error.js";
import { MOST_DEPTH, TOO_DEEP, YamlData } from "./yaml-data.js";

export interface YamlDocument {
  /** Plain data. Aliases share one object, so copy before changing anything. */
  readonly value: unknown;
  /** The key or list item at `path`, through aliases and merge keys; or else the nearest one above it. */
  locate(path: Path): Location;
}

const MOST_DOCUMENTS = 10_000;
const MOST_TOKENS = 1_000_000;
const COLON_OR_INDENT = 'check the indentation here, and put quotes around any text that holds ": "';
const PLAINER_MESSAGES: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: "this line is indented with a tab, and YAML allows only spaces",
  BAD_ALIAS: "text that starts with * or & needs quotes",
  BLOCK_AS_IMPLICIT_KEY: COLON_OR_INDENT,
  MULTILINE_IMPLICIT_KEY: 'expected "key: value" here, with a space after the colon',
};

/** What follows a syntax error is mostly its echo, so only the first counts, with any tabs since they cause the rest. */
function causesAmong(errors: readonly YAMLError[]): YAMLError[] {
  const tabs = errors.filter(({ code }) => code === "TAB_AS_INDENT");
  const [first] = errors.toSorted((a, b) => a.pos[0] - b.pos[0]);
  return tabs.length > 0 ? tabs : [first];
}

/** What a line may bring with it from a chat or a web page. */
function pastedIn(source: string, offset: number): string | undefined {
  const [line] = source.slice(source.lastIndexOf("\n", offset - 1) + 1).split("\n", 1);
  if (line.startsWith("```")) return "remove this Markdown fence";
  return line.includes("\u00A0")
    ? "this line holds a non-breaking space. Type an ordinary one in its place"
    : undefined;
}

/** Stops at a limit while reading, since each token takes hundreds of bytes and a small file could fill the heap. */
function* tokensOf(source: string, lineCounter: LineCounter, at: (offset: number) => Location): Iterable<CST.Token> {
  const parser = new Parser(lineCounter.addNewLine);
  lineCounter.addNewLine(0);
  let count = 0;
  for (const lexeme of new Lexer().lex(source)) {
    if (parser.stack.length > 2 * MOST_DEPTH) throw InputError.at(at(parser.offset), TOO_DEEP);
    if (++count > MOST_TOKENS) {
      throw InputError.at(
        at(parser.offset),
        `the text is past the limit of ${MOST_TOKENS} YAML tokens. Share what repeats through anchors`,
      );
    }
    yield* parser.next(lexeme);
  }
  yield* parser.end();
}

function compose(tokens: Iterable<CST.Token>, at: (offset: number) => Location): Document.Parsed[] {
  // The core schema keeps `on` and `no` as text even under %YAML 1.1. YamlData checks keys in linear time.
  const composer = new Composer({ schema: "core", resolveKnownTags: false, merge: false, uniqueKeys: false });
  const documents: Document.Parsed[] = [];
  // Each stray token becomes an Error, and a million stack traces would fill the heap.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    for (const document of composer.compose(tokens)) {
      if (documents.push(document) <= MOST_DOCUMENTS) continue;
      throw InputError.at(at(document.range[0]), `this is past the limit of ${MOST_DOCUMENTS} documents in a file`);
    }
    return documents;
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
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
  const documents = compose(tokensOf(source, lineCounter, at), at);
  const errors = documents.flatMap((document) => document.errors);
  if (errors.length > 0) {
    throw new InputError(
      causesAmong(errors).map(({ code, pos, message }) => ({
        ...at(pos[0]),
        path: [],
        message: pastedIn(source, pos[0]) ?? PLAINER_MESSAGES[code] ?? `this is not valid YAML or JSON: ${message}`,
      })),
    );
  }
  const found = mistakes ?? [];
  const read = documents.map(({ contents }) => new YamlData(contents, at, found));
  if (!mistakes && found.length > 0) throw new InputError(found);
  return read.map((data) => ({ value: data.value, locate: (path) => at(data.offsetOf(path)) }));
}

/** A value as YAML in flow style, as `--set` takes it. */
export function inlineYaml(value: unknown): string {
  const options = { collectionStyle: "flow", lineWidth: 0, blockQuote: false, aliasDuplicateObjects: false } as const;
  return stringify(value, options).trimEnd();
}
