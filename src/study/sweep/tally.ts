import { stamp } from "../../run/result.js";
import { figuresOf } from "../../run/summary.js";
import { type Expectation, judgeSeeds, parseExpectation } from "../../scenario/expectation.js";
import { rankedBy } from "../ranking.js";
import { positionsOf } from "./grid.js";
import type { KeptRun, Move, RunRecord, SensitiveInput, SweepOutline, SweepResult, Tally } from "./result.js";

/** All that a sweep needs of each run. */
export function keptMetrics({ metricNames, goals }: Pick<SweepOutline, "metricNames" | "goals">): string[] {
  return [...new Set([...metricNames, ...goals.map((text) => parseExpectation(text).metric)])];
}

function tallyOf(records: readonly RunRecord[], metricNames: readonly string[], goals: readonly Expectation[]): Tally {
  const refusal = records.find((record) => "refusal" in record)?.refusal ?? null;
  // The runs that reach a limit are the worst ones, so a mean of the others would flatter.
  const runs = refusal === null ? (records as KeptRun[]) : [];
  const missedGoals = goals.filter((goal) => !judgeSeeds(goal, runs).holds).map(({ text }) => text);
  const figures = figuresOf(runs);
  for (const name of metricNames) figures.metrics[name] ??= null;
  return { ...figures, missedGoals, refusal, runs };
}

function recoveryOf({ endings, runs, refusal }: Tally): string {
  if (refusal !== null) return "reaches a limit";
  if (endings.unjudged === runs.length) return "has too little traffic to judge";
  if (endings.recovered === runs.length) return "recovers";
  return endings.recovered === 0 ? "does not recover" : "recovers only in some seeds";
}

function changesFrom(today: Tally, moved: Tally): string[] {
  const recovery = recoveryOf(moved) === recoveryOf(today) ? [] : [recoveryOf(moved)];
  if (moved.refusal !== null) return recovery;
  return [
    ...recovery,
    ...moved.missedGoals.filter((goal) => !today.missedGoals.includes(goal)).map((goal) => `misses ${goal}`),
    ...today.missedGoals.filter((goal) => !moved.missedGoals.includes(goal)).map((goal) => `meets ${goal}`),
  ];
}

/** Whether it changes the verdict, then how far apart its figures lie, a metric at a time. */
function weightOf({ down, up, changesVerdict }: SensitiveInput, today: Tally): number[] {
  const spreads = Object.keys(today.metrics).map((name) => {
    const values = [down, today, up].flatMap((tally) => tally?.metrics[name] ?? []);
    return values.length > 0 ? Math.max(...values) - Math.min(...values) : 0;
  });
  return [Number(changesVerdict), ...spreads];
}

/** The result of a whole sweep from its runs, wherever they were made. */
export function sweepResult(outline: SweepOutline, records: readonly RunRecord[]): SweepResult {
  const { seeds, metricNames } = outline;
  const goals = outline.goals.map((text) => parseExpectation(text));
  const tallyAt = (point: number): Tally =>
    tallyOf(records.slice(point * seeds.length, (point + 1) * seeds.length), metricNames, goals);

  if (outline.mode === "grid") {
    const points = Array.from({ length: records.length / seeds.length }, (_, point) => ({
      values: positionsOf(outline.axes, point).map((position, index) => outline.axes[index].values[position]),
      ...tallyAt(point),
    }));
    return { ...stamp("sweep"), ...outline, points };
  }

  const today = tallyAt(0);
  let point = 0;
  const moveTo = (value: string | null): Move | null => {
    if (value === null) return null;
    const tally = tallyAt(++point);
    return { value, changes: changesFrom(today, tally), ...tally };
  };
  const inputs = outline.inputs.map((input): SensitiveInput => {
    const [down, up] = [moveTo(input.down), moveTo(input.up)];
    return { ...input, down, up, changesVerdict: Boolean(down?.changes.length || up?.changes.length) };
  });
  return {
    ...stamp("sweep"),
    ...outline,
    today,
    inputs: rankedBy(inputs, (input) => weightOf(input, today).map((weight) => -weight)),
  };
}
