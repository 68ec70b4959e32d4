import { resolve } from "node:path";
import { formatProblem, InputError, type LocatedProblem } from "../input/error.js";
import type { Plugin } from "../policy/strategies.js";
import { toJson } from "../report/json.js";
import { safeText, type Terminal, terminalOf } from "../report/terminal/text.js";
import { shellCommand } from "../run/replay.js";
import type { RunnerOptions } from "../run/runner.js";
import type { SeedOptions } from "../run/seeds.js";
import { type LoadedScenario, loadScenario } from "../scenario/load.js";
import type { SharedOptions } from "./command.js";
import { requireWritable, writeStdout, writeWhole } from "./files.js";
import type { Output } from "./outputs/output.js";
import { ProgressBar } from "./progress.js";

export interface Invocation {
  readonly command: string;
  readonly args: string[];
  readonly options: SharedOptions & Readonly<Record<string, unknown>>;
  /** The command's output options, by their key in `options`. */
  readonly outputs: ReadonlyMap<string, Output>;
}

export interface Findings {
  /** What --json prints. */
  readonly result: unknown;
  readonly scenarios: readonly LoadedScenario[];
  text(terminal: Terminal): string;
}

const NARROWEST = 40;
const WIDEST = 120;

function terminalFor(stream: NodeJS.WriteStream): Terminal {
  const columns = stream.columns || Math.floor(Number(process.env.COLUMNS)) || 80;
  // hasColors knows NO_COLOR and dumb terminals.
  return terminalOf(Math.min(WIDEST, Math.max(NARROWEST, columns)), Boolean(stream.isTTY) && stream.hasColors());
}

/** GitHub Actions takes some output for commands to itself, and a scenario's names must not be able to give any. */
export function inert(text: string): string {
  return process.env.GITHUB_ACTIONS ? text.replace(/(?<=^\s*:)(?=:)|(?<=##)(?=\[)/gm, "\u200b") : text;
}

/** What one command has of the world: its inputs, the terminal, and the files that it writes. */
export class Session {
  readonly plugins: readonly Plugin[];
  /** Seeds, threads, Ctrl-C and the progress bar, to pass on to the library. */
  readonly runOptions: SeedOptions & RunnerOptions & { readonly signal: AbortSignal };
  /** The files that have been read, which no output may replace. */
  readonly inputs = new Set<string>();
  private readonly invocation: Invocation;
  private readonly progress = new ProgressBar();

  constructor(invocation: Invocation, plugins: readonly Plugin[], signal: AbortSignal) {
    const { seed, seeds, jobs } = invocation.options;
    this.invocation = invocation;
    this.plugins = plugins;
    this.runOptions = { seed, seeds, jobs, signal, onProgress: (done, total) => this.progress.update(done, total) };
  }

  get terminal(): Terminal {
    return terminalFor(process.stdout);
  }

  /** Applies --variant, --set and --plugin. */
  load(fileOrName: string): LoadedScenario {
    const { variant, set } = this.invocation.options;
    const loaded = loadScenario(fileOrName, { variant, set, plugins: this.plugins });
    this.addInputsOf([loaded]);
    return loaded;
  }

  /** For variants too, since each may name files of its own. */
  addInputsOf(scenarios: readonly LoadedScenario[]): void {
    for (const { file, trafficFiles, policySources } of scenarios) {
      for (const input of [file, ...trafficFiles, ...policySources.flatMap(({ files }) => files)])
        this.inputs.add(input);
    }
  }

  /** Call it after loading and before the work, so that no run is wasted on a path that cannot be written. */
  prepareOutputs(moreFiles: readonly (string | undefined)[] = []): void {
    const files = [...this.askedOutputs().map(({ file }) => file), ...moreFiles].filter((file) => file !== undefined);
    for (const [index, file] of files.entries()) {
      requireWritable(file, [...this.inputs, ...(this.invocation.options.plugin ?? [])]);
      if (files.slice(0, index).some((earlier) => resolve(earlier) === resolve(file))) {
        throw InputError.at(file, "two outputs cannot go in one file");
      }
    }
  }

  /** To stdout. */
  print(text: string): void {
    this.progress.clear();
    // JSON has to stay exact.
    writeStdout(this.invocation.options.json ? text : inert(text));
  }

  /** One line to stderr. */
  note(line: string, prefix = ""): void {
    this.progress.clear();
    process.stderr.write(`${prefix}${inert(safeText(line))}\n`);
  }

  /** Each warning once, though several variants may give it. */
  warn(problems: readonly LocatedProblem[]): void {
    const prefix = `${terminalFor(process.stderr).colors.yellow("warning:")} `;
    for (const line of new Set(problems.map(formatProblem))) this.note(line, prefix);
  }

  async writeFile(file: string, text: string): Promise<void> {
    await writeWhole(file, text);
    this.note(`Wrote ${file}`);
  }

  /** Prints the result, as JSON or as text, and then gives it in every other form that was asked for. */
  async publish({ result, scenarios, text }: Findings): Promise<void> {
    const { command, options } = this.invocation;
    const { terminal } = this;
    this.print(options.json ? toJson(result) : text(terminal));
    const commandLine = shellCommand(["retrystorm", ...process.argv.slice(2)]);
    for (const { output, file } of this.askedOutputs()) {
      const rendered = await output.render({ command, result, scenarios, commandLine, terminal, options });
      if (file !== undefined) await this.writeFile(file, rendered);
      else if (options.json) process.stderr.write(rendered);
      else writeStdout(rendered);
    }
  }

  clearProgress(): void {
    this.progress.clear();
  }

  private askedOutputs(): { output: Output; file?: string }[] {
    const { outputs, options } = this.invocation;
    return [...outputs]
      .filter(([key]) => options[key] !== undefined)
      .map(([key, output]) => ({ output, file: output.flags.includes("<file>") ? String(options[key]) : undefined }));
  }
}
