import { renderExplanation } from "../../report/explain/render.js";
import { type ExplainOptions, explain } from "../../study/explain/explain.js";
import type { Action } from "../command.js";

export const explainCommand: Action<ExplainOptions> = async ([file], { sla }, session) => {
  const loaded = session.load(file);
  const result = explain(loaded, { sla });
  session.warn(loaded.warnings);
  await session.publish({ result, scenarios: [loaded], text: (terminal) => renderExplanation(result, terminal) });
};
