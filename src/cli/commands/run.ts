import { renderRun } from "../../report/terminal/run.js";
import { simulate } from "../../run/simulate.js";
import type { Action } from "../command.js";

export const runCommand: Action<{ watch?: boolean }> = async ([file], options, session) => {
  async function runOnce(signal: AbortSignal): Promise<void> {
    const loaded = session.load(file);
    session.prepareOutputs();
    const result = await simulate(loaded, { ...session.runOptions, signal, control: !options.json });
    session.warn(result.warnings);
    await session.publish({ result, scenarios: [loaded], text: (terminal) => renderRun(result, terminal) });
  }
  if (!options.watch) return runOnce(session.runOptions.signal);
  const { rerunOnSave } = await import("../watch.js");
  return rerunOnSave(file, session, runOnce);
};
