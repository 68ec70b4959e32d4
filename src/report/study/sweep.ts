import type { GridResult, Move, SensitivityResult, SweepPoint, SweepResult, Tally } from "../../study/sweep/result.js";
import { type Finding, finding, type Verdict } from "../findings/finding.js";
import { formatCount, formatShare, listOf, plural } from "../format.js";
import { formatEndings, formatTally, isSplit, metricLabel, namedTallies, shownMetrics } from "./tally.js";

const MOST_WARNINGS = 3;
const MOST_INPUTS_IN_WORDS = 5;

/** Limits and warnings, each once, with where it came up. */
function troubles(result: SweepResult): Finding[] {
  const places = new Map<string, { label: string; text: string; names: Set<string> }>();
  for (const { name, tally } of namedTallies(result)) {
    const texts = tally.refusal === null ? tally.runs.flatMap(({ warnings = [] }) => warnings) : [tally.refusal];
    for (const text of texts) {
      // Points word the same trouble with different figures.
      const key = text.replace(/\d[\d.,]*/g, "");
      const place = places.get(key) ?? { label: tally.refusal === null ? "Warning" : "Limit", text, names: new Set() };
      places.set(key, place);
      place.names.add(name);
    }
  }
  const all = [...places.values()].map(({ label, text, names }) => {
    const [first, ...others] = names;
    return {
      label,
      text: `At ${first}${others.length > 0 ? ` and ${plural(others.length, "other point")}` : ""}: ${text}`,
    };
  });
  return ["Limit", "Warning"].flatMap((kind) => all.filter(({ label }) => label === kind).slice(0, MOST_WARNINGS));
}

/** Along one axis, the stretches of values; in a grid, a count. */
function where({ axes, points }: GridResult, test: (point: SweepPoint) => boolean): string {
  const count = points.filter(test).length;
  if (count === 0) return "";
  if (count === points.length) return "at every point";
  if (axes.length > 1) return `at ${formatCount(count)} of ${plural(points.length, "point")}`;
  const stretches: string[][] = [];
  for (const [index, point] of points.entries()) {
    if (!test(point)) continue;
    if (axes[0].amounts && index > 0 && test(points[index - 1])) stretches[stretches.length - 1][1] = point.values[0];
    else stretches.push([point.values[0]]);
  }
  return `at ${listOf(
    stretches.map((ends) => ends.join(" to ")),
    4,
  )}`;
}

function gridVerdict(result: GridResult): Verdict {
  const { points, goals } = result;
  const judged = ({ runs, endings }: Tally): boolean => endings.unjudged < runs.length;
  const [always, split, never] = [
    where(result, (point) => point.endings.recovered > 0 && !isSplit(point)),
    where(result, isSplit),
    where(result, (point) => judged(point) && point.endings.recovered === 0),
  ];
  const clauses = [
    always && `recovers ${always}`,
    split && `recovers only in some seeds ${split}`,
    never && `does not recover ${never.replace("at every", "at any")}`,
  ];
  const said = clauses.filter(Boolean).join("; ");
  const missing = points.some(({ missedGoals }) => missedGoals.length > 0);
  const good = !split && !never && !missing && points.every(judged);
  const ofGoals = goals.map(
    (goal) => `${goal} holds ${where(result, ({ missedGoals }) => !missedGoals.includes(goal)) || "nowhere"}.`,
  );
  const draining = where(result, ({ endings }) => endings.draining > 0);
  return {
    tone: !said ? "unknown" : good ? "good" : always || split ? "mixed" : "bad",
    headline: said ? `It ${said}.` : "Recovery could not be judged at any point.",
    findings: [
      ...finding(
        "Draining",
        draining && `Runs ended while the backlog was shrinking ${draining}, so a longer duration may recover.`,
      ),
      ...ofGoals.flatMap((text) => finding("Goal", text)),
      ...troubles(result),
    ],
  };
}

/** A distribution is too long for a cell, and all of it moves by the one share. */
function briefValue({ value }: Move, up: boolean, by: number): string {
  return value.startsWith("{") ? `${up ? "+" : "-"}${formatShare(by)}` : value;
}

function sensitivityVerdict(result: SensitivityResult): Verdict {
  const { inputs, by, today, goals } = result;
  const deciding = inputs.filter(({ changesVerdict }) => changesVerdict);
  const of = `${plural(inputs.length, "input")}, moved by ${formatShare(by)}`;
  const ofInputs = deciding.slice(0, MOST_INPUTS_IN_WORDS).flatMap(({ path, down, up }) => {
    const moves = [down, up].flatMap((move) => {
      if (!move?.changes.length) return [];
      const [first, ...others] = move.changes;
      const more = others.length > 0 ? ` (and ${plural(others.length, "other change")})` : "";
      return `at ${briefValue(move, move === up, by)} it ${first}${more}`;
    });
    return finding("Decides", `${path}: ${moves.join("; ")}.`);
  });
  const { recovered, unjudged } = today.endings;
  const fails = today.missedGoals.length > 0 || recovered + unjudged < result.seeds.length;
  const steadyTone = fails ? "bad" : recovered > 0 || goals.length > 0 ? "good" : "unknown";
  const met = today.missedGoals.length > 0 ? `It misses ${listOf(today.missedGoals)}.` : "It meets every goal.";
  return {
    tone: deciding.length > 0 ? "mixed" : steadyTone,
    headline:
      deciding.length > 0
        ? `${formatCount(deciding.length)} of ${of}, would change the verdict.`
        : `None of ${of}, changes the verdict by itself.`,
    findings: [
      ...finding("Today", `Seeds that recover: ${formatEndings(today.endings)}.`, goals.length > 0 && met),
      ...ofInputs,
      ...troubles(result),
    ],
  };
}

export function sweepVerdict(result: SweepResult): Verdict {
  return result.mode === "grid" ? gridVerdict(result) : sensitivityVerdict(result);
}

/** A row for each point, after the head. */
export function sweepRows(result: GridResult): string[][] {
  const { axes, points, goals } = result;
  const names = shownMetrics(result);
  const ofGoals = <Cell>(cell: Cell): Cell[] => (goals.length > 0 ? [cell] : []);
  return [
    [...axes.map(({ path }) => path), "recovered", ...ofGoals("goals met"), ...names.map(metricLabel)],
    ...points.map((point) => [
      ...point.values,
      formatEndings(point.endings),
      ...ofGoals(`${goals.length - point.missedGoals.length}/${goals.length}`),
      ...names.map((name) => formatTally(point, name)),
    ]),
  ];
}

/** After the head, a row for today's values and then one for each move, by rank. It shows the first two metrics. */
export function sensitivityRows(result: SensitivityResult): string[][] {
  const names = shownMetrics(result).slice(0, 2);
  const cells = (tally: Tally): string[] => [
    formatEndings(tally.endings),
    ...names.map((name) => formatTally(tally, name)),
  ];
  return [
    ["input", "value", "recovered", ...names.map(metricLabel)],
    ["today", "", ...cells(result.today)],
    ...result.inputs.flatMap(({ path, down, up }) =>
      [down, up]
        .filter((move) => move !== null)
        .map((move, index) => [
          index === 0 ? path : "",
          `${briefValue(move, move === up, result.by)}${move.changes.length > 0 ? " *" : ""}`,
          ...cells(move),
        ]),
    ),
  ];
}
