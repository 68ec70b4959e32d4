import { renderTipping } from "../../report/terminal/studies.js";
import { type TippingOptions, tipping } from "../../study/tipping/tipping.js";
import type { Action } from "../command.js";

type Options = Pick<TippingOptions, "vary" | "from" | "to" | "precision"> & { readonly goal?: string[] };

export const tippingCommand: Action<Options> = async ([file], { vary, from, to, precision, goal }, session) => {
  const loaded = session.load(file);
  session.prepareOutputs();
  session.warn(loaded.warnings);
  const result = await tipping(loaded, { ...session.runOptions, vary, from, to, precision, goals: goal });
  await session.publish({ result, scenarios: [loaded], text: (terminal) => renderTipping(result, terminal) });
};
