import { InputError } from "../../input/error.js";
import { renderCheck } from "../../report/terminal/check.js";
import { checkCases, runCases } from "../../run/check.js";
import type { Action } from "../command.js";
import { EXIT_CHECK_FAILED, EXIT_DONE } from "../exit-codes.js";
import { expandFolders, loadAll } from "../load-all.js";

export const checkCommand: Action = async (paths, _, session) => {
  const scenarios = checkCases(loadAll(expandFolders(paths, session), session));
  session.prepareOutputs();
  const result = await runCases(scenarios, session.runOptions);
  session.warn(result.cases.flatMap(({ warnings }) => warnings));
  await session.publish({ result, scenarios, text: (terminal) => renderCheck(result, terminal) });
  const refusals = result.cases.flatMap(({ refusal }) => refusal ?? []);
  if (refusals.length > 0) throw new InputError(refusals);
  return result.passed ? EXIT_DONE : EXIT_CHECK_FAILED;
};
