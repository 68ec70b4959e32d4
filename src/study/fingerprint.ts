import { createHash } from "node:crypto";
import { readTextFile } from "../input/text-file.js";
import { BUILT_IN_STRATEGIES } from "../policy/strategies.js";
import type { LoadedScenario } from "../scenario/load.js";

/** Equal for equal data. The parts are taken one by one, so that no huge string is made. */
export function fingerprint(...groups: Iterable<unknown>[]): string {
  const hash = createHash("sha256");
  for (const group of groups) for (const part of group) hash.update(`${JSON.stringify(part)}\n`);
  return hash.digest("hex").slice(0, 16);
}

/** All that decides what a scenario's runs give, and nothing that differs from one machine to the next. */
export function substanceOf({ scenario, strategies, pluginFiles }: LoadedScenario): unknown {
  if (strategies === BUILT_IN_STRATEGIES) return scenario;
  const code = pluginFiles
    ? pluginFiles.map((file) => readTextFile(file))
    : Object.values(strategies).flatMap((family: { create: unknown }[]) => family.map(({ create }) => String(create)));
  return [scenario, code];
}
