import type { Terminal } from "../../report/terminal/text.js";
import type { LoadedScenario } from "../../scenario/load.js";

/** What a command has found, for its output options to render. */
export interface Report {
  readonly command: string;
  /** The command's result, as --json prints it. */
  readonly result: unknown;
  /** In the order of the result's entries or cases. */
  readonly scenarios: readonly LoadedScenario[];
  /** As it was typed, quoted for a shell. */
  readonly commandLine: string;
  readonly terminal: Terminal;
  readonly options: Readonly<Record<string, unknown>>;
}

/** An option that gives a result in one more form. */
export interface Output {
  /** With `<file>` the text goes in that file. Otherwise it follows the report, or goes to stderr under --json. */
  readonly flags: string;
  readonly description: string;
  readonly commands: readonly string[];
  /** An environment variable that switches it on. */
  readonly env?: string;
  /** Loads what it needs with import(), to keep start-up short. */
  render(report: Report): Promise<string>;
}
