// Everything imported here is loaded for --help too, so the rest waits behind import().
import { type Command, Option } from "commander";
import { OUTPUTS } from "./outputs/index.js";
import type { Output } from "./outputs/output.js";
import type { Session } from "./session.js";

export interface SharedOptions {
  readonly variant?: string;
  readonly set?: readonly string[];
  readonly plugin?: readonly string[];
  readonly seed?: number;
  readonly seeds?: number;
  readonly jobs?: number;
  readonly json?: boolean;
}

/** Resolves to the exit code, or to nothing for 0. */
export type Action<Options = unknown> = (
  args: string[],
  options: Options & SharedOptions,
  session: Session,
  // biome-ignore lint/suspicious/noConfusingVoidType: an action with no return statement must fit
) => Promise<number | void>;

export interface CommandSpec {
  readonly name: string;
  readonly summary: string;
  /** Commander's syntax, such as `<scenario>` or `<files...>`, and what it is. */
  readonly argument?: readonly [syntax: string, about: string];
  readonly shared?: readonly (keyof SharedOptions)[];
  /** How many seeds it runs when neither the scenario nor the options say. */
  readonly defaultSeeds?: number;
  /** Without the leading `retrystorm`. */
  readonly examples: readonly string[];
  readonly load: () => Promise<Action<never>>;
}

/** The shared options of every command that simulates. */
export const SIMULATION_OPTIONS = ["variant", "set", "plugin", "seed", "seeds", "jobs", "json"] as const;

export const SCENARIO_ARGUMENT = ["<scenario>", "a YAML or JSON file, or the name of a bundled scenario"] as const;

/** Makes an option repeatable. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

function sharedOption(name: keyof SharedOptions, { defaultSeeds }: CommandSpec): Option {
  const seedsDefault = defaultSeeds ? ` (default: the scenario's, or ${defaultSeeds})` : "";
  const [flags, about] = {
    variant: ["--variant <name>", "apply one of the scenario's variants"],
    set: ["--set <path=value>", "override one value, written as YAML (repeatable)"],
    plugin: ["--plugin <file>", "load your own strategies from a module (repeatable)"],
    seed: ["--seed <n>", "the first seed (default: the scenario's, or 1)"],
    seeds: ["--seeds <n>", `how many seeds to run${seedsDefault}`],
    jobs: ["--jobs <n>", "threads to use (default: every core, when that pays)"],
    json: ["--json", "print the result as JSON"],
  }[name];
  const option = new Option(flags, about);
  return name === "set" || name === "plugin" ? option.argParser(collect) : option;
}

/** Adds a command with its shared and output options. Chain its own options on the result. */
export function addCommand(program: Command, spec: CommandSpec): Command {
  const command = program.command(spec.name).description(spec.summary);
  if (spec.argument) command.argument(...spec.argument);
  for (const name of spec.shared ?? []) command.addOption(sharedOption(name, spec));
  const outputs = new Map<string, Output>();
  for (const output of OUTPUTS.filter(({ commands }) => commands.includes(spec.name))) {
    const option = new Option(output.flags, output.description);
    command.addOption(output.env ? option.env(output.env) : option);
    outputs.set(option.attributeName(), output);
  }
  command.addHelpText("after", `\nExamples:\n${spec.examples.map((line) => `  retrystorm ${line}`).join("\n")}`);
  return command.action(async () => {
    const [{ execute }, action] = await Promise.all([import("./execute.js"), spec.load()]);
    await execute(action, { command: spec.name, args: command.args, options: command.opts(), outputs });
  });
}
