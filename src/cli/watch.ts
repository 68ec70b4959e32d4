import { statSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { readTextFile } from "../input/text-file.js";
import { scenarioFile } from "../scenario/bundled.js";
import { reportFailure } from "./execute.js";
import type { Session } from "./session.js";

const LOOK_EVERY_MS = 150;
const CLEAR_SCREEN = "\u001b[2J\u001b[H";

/** By path, which outlives the rename that many editors save with, and works on any file system. */
function versionOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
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

  async function runAndReport(outdated: AbortSignal): Promise<void> {
    try {
      await run(outdated);
    } catch (error) {
      session.clearProgress();
      if (outdated.aborted) return;
      reportFailure(error);
    }
    session.note(`Watching ${file}. Ctrl-C stops.`);
  }

  while (!readerLeft) {
    const outdated = new AbortController();
    const seen = new Map([[file, versionOf(file)]]);
    if (process.stdout.isTTY) session.print(CLEAR_SCREEN);
    const running = runAndReport(outdated.signal);
    // The run has loaded the scenario by now, and with it the files that it names.
    for (const input of session.inputs) if (!seen.has(input)) seen.set(input, versionOf(input));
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
