import { existsSync, statSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { InputError } from "../input/error.js";
import { readTextFile } from "../input/text-file.js";
import { scenarioFile } from "../scenario/bundled.js";
import { reportFailure } from "./execute.js";
import type { Session } from "./session.js";

const LOOK_EVERY_MS = 150;
const CLEAR_SCREEN = "\u001b[2J\u001b[H";

/** By path, which outlives the rename that many editors save with, and works on any file system. */
function versionOf(file: string): string {
  const stats = existsSync(file) ? statSync(file, { throwIfNoEntry: false }) : undefined;
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
}

/** Runs until Ctrl-C. A save abandons the run under way, and an error waits for the next save. */
export async function rerunOnSave(
  fileOrName: string,
  session: Session,
  run: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const { signal } = session.runOptions;
  const file = scenarioFile(fileOrName);
  // A name that was mistyped would never be saved.
  readTextFile(file);
  let readerLeft = false;
  process.stdout.once("error", () => {
    readerLeft = true;
  });

  /** Each file's version when the present run read it. */
  const seen = new Map<string, string>();
  function watch(files: Iterable<string>): void {
    for (const each of files) if (!seen.has(each)) seen.set(each, versionOf(each));
  }

  async function runAndReport(outdated: AbortSignal): Promise<void> {
    try {
      await run(outdated);
    } catch (error) {
      // A scenario that does not load gives no list of its files, but its errors name the ones to mend.
      if (error instanceof InputError) watch(error.problems.map((problem) => problem.file));
      session.clearProgress();
      if (outdated.aborted) return;
      reportFailure(error);
    }
    session.note(`Watching ${file}. Ctrl-C stops.`);
  }

  while (!readerLeft) {
    const outdated = new AbortController();
    seen.clear();
    watch([file]);
    if (process.stdout.isTTY) session.print(CLEAR_SCREEN);
    const running = runAndReport(outdated.signal);
    // The run has loaded the scenario by now, and with it the files that it names.
    watch(session.inputs);
    try {
      while (!readerLeft && [...seen].every(([each, version]) => versionOf(each) === version)) {
        await setTimeout(LOOK_EVERY_MS, undefined, { signal });
      }
    } finally {
      outdated.abort();
      await running;
    }
    // An editor may still be writing.
    await setTimeout(LOOK_EVERY_MS / 3, undefined, { signal });
  }
}
