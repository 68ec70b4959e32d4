import type { Path } from "../kernel/problem.js";

export interface Location {
  /** A file as the user named it, or an argument such as `--set duration=5`. */
  readonly file: string;
  /** From 1. Both are left out for an argument, and where the whole file is at fault. */
  readonly line?: number;
  readonly column?: number;
}

export interface LocatedProblem extends Location {
  /** Where in the data; empty if that does not apply. */
  readonly path: Path;
  readonly message: string;
}

/** `file:line:column`, which terminals and editors turn into a link. */
export function formatLocation({ file, line, column }: Location): string {
  return [file, line, column].filter((part) => part !== undefined).join(":");
}

/** `file:line:column: path: message`. It may hold the user's text as written, control characters included. */
export function formatProblem(problem: LocatedProblem): string {
  return [formatLocation(problem), problem.path.join("."), problem.message].filter(Boolean).join(": ");
}

/** In the order of each file. A mistake that an anchor or a wildcard repeats at several paths is kept once. */
function sortedOnce(problems: readonly LocatedProblem[]): LocatedProblem[] {
  const byFile = new Map<string, Map<string, LocatedProblem>>();
  for (const problem of problems) {
    const seen = byFile.get(problem.file) ?? new Map<string, LocatedProblem>();
    const key = `${problem.line}:${problem.column}:${problem.message}`;
    if (!seen.has(key)) seen.set(key, problem);
    byFile.set(problem.file, seen);
  }
  return [...byFile.values()].flatMap((seen) =>
    [...seen.values()].sort((a, b) => (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0)),
  );
}

const MOST_PROBLEMS_SHOWN = 100;

/** Bad input, which is the user's to mend: exit 2 and no stack trace. The message has one line for each problem. */
export class InputError extends Error {
  readonly problems: readonly LocatedProblem[];

  constructor(problems: readonly LocatedProblem[]) {
    const sorted = sortedOnce(problems);
    const lines = sorted.slice(0, MOST_PROBLEMS_SHOWN).map(formatProblem);
    if (sorted.length > lines.length) lines.push(`and ${sorted.length - lines.length} more`);
    super(lines.join("\n"));
    this.name = "InputError";
    this.problems = sorted;
  }

  /** One problem, at a location or in a whole file or argument. */
  static at(where: Location | string, message: string): InputError {
    return new InputError([{ ...(typeof where === "string" ? { file: where } : where), path: [], message }]);
  }
}

/** Gives what `read` returns, or adds what is wrong to `problems`, so that one mistake does not hide the next. */
export function collecting<Value>(problems: LocatedProblem[], read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    for (const problem of error.problems) problems.push(problem);
    return undefined;
  }
}
