import { InputError } from "../input/error.js";
import { seedField, seedsField } from "../model/scenario.js";
import { safeText } from "../report/format.js";
import { jobsField, readOption } from "../run/options.js";
import { InternalError, isOutOfMemory, OUT_OF_MEMORY } from "../run/outcome.js";
import { RELEASE } from "../run/release.js";
import { loadPlugins } from "../scenario/plugins.js";
import type { Action } from "./command.js";
import { EXIT_BAD_INPUT, EXIT_BUG, EXIT_DONE, EXIT_INTERRUPTED } from "./exit-codes.js";
import { type Invocation, inert, Session } from "./session.js";

/** Says what went wrong on stderr, and gives the exit code for it. */
export function reportFailure(error: unknown): number {
  if (error instanceof InputError || isOutOfMemory(error)) {
    const message = error instanceof InputError ? error.message : OUT_OF_MEMORY;
    for (const line of message.split("\n")) process.stderr.write(`error: ${inert(safeText(line))}\n`);
    return EXIT_BAD_INPUT;
  }
  const cause = error instanceof InternalError ? error.cause : error;
  const where = error instanceof InternalError ? ` in ${error.scenario}, seed ${error.seed}` : "";
  const lines = [
    `error: retrystorm ${RELEASE} hit a bug of its own${where}. Please report it, with the scenario and the command.`,
    ...String(cause instanceof Error ? cause.stack : cause).split("\n"),
  ];
  process.stderr.write(`${lines.map(safeText).join("\n")}\n`);
  return EXIT_BUG;
}

/** Runs a command's action, and turns however it ends into an exit code. */
export async function execute(action: Action<never>, invocation: Invocation): Promise<void> {
  const interruption = new AbortController();
  let session: Session | undefined;
  process.once("SIGINT", () => {
    interruption.abort();
    process.exitCode = EXIT_INTERRUPTED;
  });
  try {
    const given = invocation.options;
    const options = {
      ...given,
      seed: readOption("--seed", seedField, given.seed),
      seeds: readOption("--seeds", seedsField, given.seeds),
      jobs: readOption("--jobs", jobsField, given.jobs),
    };
    session = new Session({ ...invocation, options }, await loadPlugins(given.plugin ?? []), interruption.signal);
    const exitCode = await action(invocation.args, options as never, session);
    process.exitCode ??= exitCode ?? EXIT_DONE;
  } catch (error) {
    session?.clearProgress();
    process.exitCode ??= reportFailure(error);
  }
}
