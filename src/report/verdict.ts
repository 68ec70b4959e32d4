import type { SimulationResult } from "../run/simulate.js";
import { breakerFindings, refusalFindings } from "./findings/defences.js";
import { describeSplit, headlineOf } from "./findings/ending.js";
import { type Finding, finding, type Tone, type Verdict } from "./findings/finding.js";
import { loadFindings, shardFindings, wasteFindings } from "./findings/load.js";
import { alertFindings, billFindings, duplicateFindings, logFindings, queueFindings } from "./findings/side-effects.js";
import { outageFindings, retryFindings, userFindings } from "./findings/users.js";

export { comparisonVerdict } from "./findings/comparison.js";
export type { Finding, Tone, Verdict };

/** Each says nothing unless the scenario gives it something to say. */
const TOPICS: readonly ((result: SimulationResult) => Finding[])[] = [
  (result) => finding("Split", describeSplit(result)),
  retryFindings,
  outageFindings,
  userFindings,
  queueFindings,
  duplicateFindings,
  billFindings,
  loadFindings,
  shardFindings,
  wasteFindings,
  refusalFindings,
  breakerFindings,
  logFindings,
  alertFindings,
];

export function verdictOf(result: SimulationResult): Verdict {
  return { ...headlineOf(result), findings: TOPICS.flatMap((topic) => topic(result)) };
}
