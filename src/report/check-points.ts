import type { Location } from "../input/error.js";
import type { CheckedCase } from "../run/check.js";
import type { GatedCheck } from "../study/baseline/result.js";
import { checkVerdict, describeActual } from "./check-verdict.js";
import { sharedPlace } from "./shared-place.js";
import { type BaselineProblem, baselineProblems } from "./study/baseline.js";

/** One thing that a check judged. Its texts hold the user's words as written: escape them for where they go. */
export interface CheckPoint {
  /** The label of its case. */
  readonly label: string;
  /** `stopped`: a run reached a limit, so that nothing could be judged. */
  readonly status: "passed" | "failed" | "stopped";
  /** The `expect` line, or what else was judged. */
  readonly subject: string;
  readonly outcome: string;
  readonly location: Location | null;
  /** The command that runs the failing seed again. */
  readonly replay: string | null;
}

function pointsOf({ label, scenario, refusal, expectations }: CheckedCase): CheckPoint[] {
  if (refusal) {
    const location = sharedPlace(refusal, scenario);
    return [{ label, status: "stopped", subject: "runs to the end", outcome: refusal.message, location, replay: null }];
  }
  return expectations.map((expectation) => ({
    label,
    status: expectation.holds ? "passed" : "failed",
    subject: expectation.text,
    outcome: describeActual(expectation),
    location: sharedPlace(expectation.location, scenario),
    replay: expectation.failure?.replay ?? null,
  }));
}

const BASELINE_SUBJECT = "no worse than the baseline";

function missingPoint({ label, text }: BaselineProblem): CheckPoint {
  return { label, status: "failed", subject: BASELINE_SUBJECT, outcome: text, location: null, replay: null };
}

/** One for each case, whatever moved, so that a CI system can follow it from one build to the next. */
function baselinePoint(
  { label, scenario, refusal }: CheckedCase,
  problems: readonly BaselineProblem[] | undefined,
): CheckPoint[] {
  const own = problems?.filter((problem) => problem.label === label) ?? [];
  if (!problems || (refusal && own.length === 0)) return [];
  const status = own.length > 0 ? "failed" : "passed";
  const outcome = own.map(({ text }) => text).join(" ") || "nothing got worse by more than chance and the tolerance";
  return [
    {
      label,
      status,
      subject: BASELINE_SUBJECT,
      outcome,
      location: { file: scenario.file, line: 1 },
      replay: null,
    },
  ];
}

export function isProblem({ status }: CheckPoint): boolean {
  return status !== "passed";
}

/** Every expectation, limit reached and baseline regression. If the check did not pass, at least one is a problem. */
export function checkPoints(result: GatedCheck): CheckPoint[] {
  const worse = result.baseline && baselineProblems(result.baseline);
  const points = [
    ...result.cases.flatMap((each) => [...pointsOf(each), ...baselinePoint(each, worse)]),
    ...(worse ?? []).filter(({ kind }) => kind === "Missing").map(missingPoint),
  ];
  if (result.passed || points.some(isProblem)) return points;
  const outcome = checkVerdict(result).headline;
  return [...points, { label: "check", status: "failed", subject: "passes", outcome, location: null, replay: null }];
}

/** In the order in which each key first appears. */
export function groupPoints(points: readonly CheckPoint[], keyOf: (point: CheckPoint) => string): CheckPoint[][] {
  const groups = new Map<string, CheckPoint[]>();
  for (const point of points) groups.set(keyOf(point), [...(groups.get(keyOf(point)) ?? []), point]);
  return [...groups.values()];
}
