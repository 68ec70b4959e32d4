import { statSync } from "node:fs";
import { InputError } from "../../input/error.js";
import { sweepVerdict } from "../../report/study/sweep.js";
import { renderSweep } from "../../report/terminal/studies.js";
import type { LoadedScenario } from "../../scenario/load.js";
import type { SweepOptions } from "../../study/sweep/plan.js";
import type { SweepResult } from "../../study/sweep/result.js";
import { sweep, sweepShard } from "../../study/sweep/sweep.js";
import type { Action } from "../command.js";
import type { Session } from "../session.js";
import { printShard } from "../shards.js";

interface Options extends Pick<SweepOptions, "sensitivity" | "by" | "resumeIn"> {
  readonly vary?: string[];
  readonly metric?: string[];
  readonly goal?: string[];
  readonly shard?: string;
}

/** A point that reached a limit is shown with the others, and then fails the command. */
export async function publishSweep(result: SweepResult, scenarios: LoadedScenario[], session: Session): Promise<void> {
  await session.publish({ result, scenarios, text: (terminal) => renderSweep(result, terminal) });
  const limits = sweepVerdict(result).findings.filter(({ label }) => label === "Limit");
  if (limits.length === 0) return;
  throw new InputError(limits.map(({ text }) => ({ file: result.scenario.file, path: [], message: text })));
}

export const sweepCommand: Action<Options> = async ([file], given, session) => {
  const { vary, sensitivity, by, metric: metrics, goal: goals, resumeIn = ".", shard } = given;
  const loaded = session.load(file);
  if (!statSync(resumeIn, { throwIfNoEntry: false })?.isDirectory()) {
    throw InputError.at(`--resume-in ${resumeIn}`, "there is no such folder");
  }
  const onNote = (note: string): void => session.note(note);
  const options = { ...session.runOptions, vary, sensitivity, by, metrics, goals, resumeIn, onNote };
  session.warn(loaded.warnings);
  if (shard !== undefined) return printShard(given, session, () => sweepShard(loaded, shard, options));
  session.prepareOutputs();
  await publishSweep(await sweep(loaded, options), [loaded], session);
};
