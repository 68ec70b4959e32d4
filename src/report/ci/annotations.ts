import { isAbsolute, relative, sep } from "node:path";
import { formatLocation, type Location } from "../../input/error.js";
import type { GatedCheck } from "../../study/baseline/result.js";
import { type CheckPoint, checkPoints, groupPoints, isProblem } from "../check-points.js";
import { clip } from "../clip.js";
import { safeText } from "../format.js";

/** GitHub cuts a message at about this length, and a title at 255. */
const LONGEST_MESSAGE = 4000;
const LONGEST_TITLE = 200;

/** GitHub finds a file from the root of the checkout, wherever the step ran. */
function placeProperties(location: Location | null, workspace: string): [string, string | number][] {
  if (location?.line === undefined) return [];
  const file = relative(workspace, location.file);
  if (file.split(sep)[0] === ".." || isAbsolute(file)) return [];
  return [
    ["file", file.replaceAll(sep, "/")],
    ["line", location.line],
    ["col", location.column ?? 1],
  ];
}

function annotation(points: readonly CheckPoint[], workspace: string): string {
  const [{ subject, location }] = points;
  const properties = [
    ...placeProperties(location, workspace),
    ["title", clip(`retrystorm: ${subject}`, LONGEST_TITLE)],
  ];
  const written = properties.map(
    ([key, value]) => `${key}=${safeText(String(value)).replace(/[%:,]/g, encodeURIComponent)}`,
  );
  const lines = points.flatMap(({ label, outcome, replay }) => [
    `${label}: ${outcome}`,
    ...(replay ? [`Replay: ${replay}`] : []),
  ]);
  const message = clip([`Expected: ${subject}`, ...lines].map(safeText).join("\n"), LONGEST_MESSAGE);
  return `::error ${written.join(",")}::${message.replace(/[%\n]/g, encodeURIComponent)}\n`;
}

/**
 * GitHub Actions workflow commands that mark each failing line. GitHub shows only ten errors for a step, so the
 * variants that fail on one line share one. `workspace` is the root of the checkout.
 */
export function githubAnnotations(result: GatedCheck, workspace = "."): string {
  const problems = checkPoints(result).filter(isProblem);
  const byLine = groupPoints(problems, ({ location, subject }) => `${location && formatLocation(location)} ${subject}`);
  return byLine.map((points) => annotation(points, workspace)).join("");
}
