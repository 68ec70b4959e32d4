import { InputError } from "../input/error.js";
import { toJson } from "../report/json.js";
import { renderCheck } from "../report/terminal/check.js";
import type { CheckResult } from "../run/check.js";
import type { LoadedScenario } from "../scenario/load.js";
import { type Baseline, baselineOf, readBaseline } from "../study/baseline/baseline.js";
import { againstBaseline, toleranceOf } from "../study/baseline/compare.js";
import { EXIT_CHECK_FAILED, EXIT_DONE } from "./exit-codes.js";
import type { Session } from "./session.js";

export interface GateOptions {
  readonly baseline?: string;
  readonly tolerance?: string;
  readonly saveBaseline?: string;
}

export function usesBaseline({ baseline, saveBaseline }: GateOptions): boolean {
  return baseline !== undefined || saveBaseline !== undefined;
}

/** Reads the baseline, if there is one, and checks every output. Call it before the work. */
export function prepareGate(options: GateOptions, session: Session): Baseline | undefined {
  const { baseline: file, tolerance, saveBaseline } = options;
  if (file === undefined && tolerance !== undefined) throw InputError.at("--tolerance", "it belongs with --baseline");
  toleranceOf(options);
  if (file !== undefined) session.inputs.add(file);
  session.prepareOutputs([saveBaseline]);
  return file === undefined ? undefined : readBaseline(file);
}

/** How a check ends, whether its runs were made here or in shards. Gives the exit code. */
export async function publishCheck(
  checked: CheckResult,
  { scenarios, baseline }: { scenarios: readonly LoadedScenario[]; baseline: Baseline | undefined },
  { baseline: file, tolerance, saveBaseline }: GateOptions,
  session: Session,
): Promise<number> {
  const { cases } = checked;
  // A scenario that expects nothing can still be saved.
  const own = saveBaseline === undefined ? checked : { ...checked, passed: cases.every(({ passed }) => passed) };
  const result = baseline ? againstBaseline(own, baseline, { tolerance, file }) : own;
  session.warn(cases.flatMap(({ warnings }) => warnings));
  await session.publish({ result, scenarios, text: (terminal) => renderCheck(result, terminal) });
  const refusals = cases.flatMap(({ refusal }) => refusal ?? []);
  if (refusals.length > 0) throw new InputError(refusals);
  if (saveBaseline !== undefined) await session.writeFile(saveBaseline, toJson(baselineOf(result)));
  return result.passed ? EXIT_DONE : EXIT_CHECK_FAILED;
}
