import type { Scenario } from "../model/scenario.js";
import { runOnce } from "../model/simulation.js";
import type { Strategies } from "../policy/strategies.js";
import { loadPlugins, strategiesWith } from "../scenario/plugins.js";
import { type Outcome, outcomeOfError } from "./outcome.js";

/** Tasks in one batch share their scenario, and a message clones a shared object only once. */
export interface Task {
  readonly scenario: Scenario;
  readonly pluginFiles: readonly string[];
  readonly seed: number;
  readonly timeline: boolean;
}

const LONGEST_BATCH_MS = 250;
const strategiesByFiles = new Map<string, Strategies>();

/** What a worker thread does. A batch that proves slow is cut short, so that other threads can share the rest. */
export default async function runBatch(tasks: readonly Task[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  const stopAtMs = performance.now() + LONGEST_BATCH_MS;
  for (const { scenario, pluginFiles, seed, timeline } of tasks) {
    const key = pluginFiles.join("\0");
    if (!strategiesByFiles.has(key)) strategiesByFiles.set(key, strategiesWith(await loadPlugins(pluginFiles)));
    try {
      outcomes.push({ run: runOnce(scenario, { seed, timeline, strategies: strategiesByFiles.get(key) }) });
    } catch (error) {
      outcomes.push(outcomeOfError(error));
    }
    if (performance.now() > stopAtMs) break;
  }
  return outcomes;
}
