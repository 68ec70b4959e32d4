import { InputError } from "../../input/error.js";
import type { LoadedScenario } from "../../scenario/load.js";
import { startsWith } from "../../scenario/paths.js";
import { blaming } from "../setting.js";
import type { PlannedAxis } from "./axis.js";
import { MOST_POINTS } from "./range.js";
import type { Axis } from "./result.js";

/** Which value of each axis a point has. The last axis changes fastest. */
export function positionsOf(axes: readonly Axis[], point: number): number[] {
  const positions: number[] = [];
  for (let index = axes.length - 1, rest = point; index >= 0; index--) {
    const { length } = axes[index].values;
    positions[index] = rest % length;
    rest = Math.floor(rest / length);
  }
  return positions;
}

/** Refuses a grid that is too large, or in which one axis would undo another. */
export function countPoints(loaded: LoadedScenario, axes: readonly Axis[]): number {
  if (axes.length === 0) throw InputError.at("--vary", "give at least one PATH=VALUES, or use --sensitivity");
  const places = axes.map(({ path }) => loaded.matchPaths(path));
  for (const [index, { path }] of axes.entries()) {
    const replaces = (earlier: number): boolean =>
      places[earlier].every((place) => places[index].some((later) => startsWith(place, later)));
    const undone = axes.find((_, earlier) => earlier < index && replaces(earlier));
    if (!undone) continue;
    const advice = undone.path === path ? "Give all its values in one list" : "Put this one first";
    throw InputError.at(`--vary ${path}`, `it would replace what --vary ${undone.path} sets. ${advice}`);
  }
  const points = axes.reduce((product, { values }) => product * values.length, 1);
  if (points <= MOST_POINTS) return points;
  const sizes = axes.map(({ values }) => values.length).join(" × ");
  throw InputError.at("--vary", `a grid of ${sizes} is past the limit of ${MOST_POINTS} points. Use fewer values`);
}

/** Throws an InputError that names the point, if the scenario does not allow it. */
export function loadPoint(loaded: LoadedScenario, planned: readonly PlannedAxis[], point: number): LoadedScenario {
  const axes = planned.map(({ axis }) => axis);
  const positions = positionsOf(axes, point);
  const set = Object.fromEntries(planned.map(({ axis, settings }, i) => [axis.path, settings[positions[i]]]));
  try {
    return blaming("--vary", Object.keys(set), () => loaded.with({ set }));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const place = axes.map(({ path, values }, i) => `${path}=${values[positions[i]]}`).join(", ");
    const problems = error.problems.map((problem) =>
      problem.file === `--vary ${place}` || (problem.file.startsWith("--vary") && problem.path.length === 0)
        ? problem
        : { ...problem, message: `${problem.message} (at ${place})` },
    );
    throw new InputError(problems);
  }
}
