import { renderTune } from "../../report/terminal/studies.js";
import { tune } from "../../study/tune/tune.js";
import type { Action } from "../command.js";

interface Options {
  readonly goal?: string[];
  readonly call?: string[];
  readonly policies?: number;
}

export const tuneCommand: Action<Options> = async ([file], { goal, call, policies }, session) => {
  const loaded = session.load(file);
  session.prepareOutputs();
  session.warn(loaded.warnings);
  const result = await tune(loaded, { ...session.runOptions, goals: goal, calls: call, policies });
  await session.publish({ result, scenarios: [loaded], text: (terminal) => renderTune(result, terminal) });
};
