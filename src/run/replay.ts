import { relative } from "node:path";
import type { LoadedScenario } from "../scenario/load.js";
import { argumentFor } from "./result.js";

/** Joins words so that a POSIX shell reads them back as they are. */
export function shellCommand(words: readonly string[]): string {
  return words.map((word) => (/^[\w%+,./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}

/** The command that runs this scenario on this one seed. */
export function replayCommand(loaded: LoadedScenario, seed: number): string {
  return shellCommand([
    ...["retrystorm", "run", argumentFor(loaded)],
    ...(loaded.variant === undefined ? [] : ["--variant", loaded.variant]),
    ...loaded.overrides.flatMap((override) => ["--set", override]),
    ...(loaded.pluginFiles ?? []).flatMap((file) => ["--plugin", relative(".", file)]),
    ...["--seed", String(seed)],
    ...((loaded.scenario.seeds ?? 1) > 1 ? ["--seeds", "1"] : []),
  ]);
}
