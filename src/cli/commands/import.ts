import { dirname } from "node:path";
import { InputError } from "../../input/error.js";
import { plural } from "../../report/format.js";
import { shellCommand } from "../../run/replay.js";
import { importConfigs } from "../../stacks/import/index.js";
import type { Action } from "../command.js";
import { writeNew } from "../files.js";

interface Options {
  readonly route?: readonly string[];
  readonly out?: string;
}

export const importCommand: Action<Options> = async (files, { route, out }, session) => {
  if (out && /\.json$/i.test(out))
    throw InputError.at(out, "the scenario is YAML, for its comments. Name it with .yaml");
  const { scenario, routes, notes } = importConfigs(files, { routes: route, directory: dirname(out ?? ".") });
  if (out === undefined) session.print(scenario);
  else await writeNew(out, scenario);

  const all = [...routes.flatMap((each) => each.notes), ...notes];
  const warnings = all.filter((note) => note.kind === "warning" || notes.includes(note));
  session.warn(warnings.map(({ at, field, message }) => ({ ...at, path: [field], message })));
  const gaps = new Set(
    all.filter(({ kind }) => kind === "not modelled").map(({ at, field }) => JSON.stringify([at, field])),
  );
  const marked = gaps.size === 0 ? "" : `, and ${plural(gaps.size, "setting")} as NOT MODELLED`;
  session.note(`Imported ${plural(routes.length, "route")}. Traffic, capacity and latency are marked GUESS${marked}.`);
  if (out !== undefined) session.note(`Wrote ${out}. Try: ${shellCommand(["retrystorm", "run", out])}`);
};
