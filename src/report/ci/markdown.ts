import { formatLocation } from "../../input/error.js";
import type { GatedCheck } from "../../study/baseline/result.js";
import { type CheckPoint, checkPoints, isProblem } from "../check-points.js";
import { checkVerdict } from "../check-verdict.js";
import { clip } from "../clip.js";
import { formatSeeds, listOf, plural, safeText } from "../format.js";
import { sharedWarnings } from "../shared-place.js";

/** GitHub takes 65,536 characters in a comment. The rest is room for the frame and for a line of the user's own. */
const MOST_BYTES = 60_000;
const LONGEST_TEXT = 1000;
const LONGEST_COMMAND = 4000;

/** One backtick more than any run of them in the text. */
function fenceFor(text: string, least: number): string {
  return "`".repeat(Math.max(least, ...(text.match(/`+/g) ?? []).map(({ length }) => length + 1)));
}

/** Users' text goes in code spans: no escape keeps GitHub from linking an @mention, a #123 or an address elsewhere. */
function literal(text: string): string {
  const shown = clip(safeText(text).trim(), LONGEST_TEXT) || "?";
  const fence = fenceFor(shown, 1);
  const padding = fence.length > 1 ? " " : "";
  return `${fence}${padding}${shown}${padding}${fence}`;
}

function problemEntry({ label, status, subject, outcome, location, replay }: CheckPoint): string {
  const command = safeText(replay ?? "");
  const fence = fenceFor(command, 3);
  return [
    `- ${status === "stopped" ? "⛔" : "❌"} ${literal(label)}: ${literal(subject)}`,
    `  - Actual: ${literal(outcome)}`,
    ...(location ? [`  - At: ${literal(formatLocation(location))}`] : []),
    ...(command && command.length <= LONGEST_COMMAND
      ? ["  - Replay:", `    ${fence}sh`, `    ${command}`, `    ${fence}`]
      : []),
  ].join("\n");
}

function passedRow({ label, subject, outcome }: CheckPoint): string {
  // A table's cells are split before its code spans are read.
  return `| ${[label, subject, outcome].map((text) => literal(text).replaceAll("|", "\\|")).join(" | ")} |`;
}

/** Hands out the room that is left, so that what is asked for first is the last to be cut. */
function rationed(): (entries: readonly string[]) => string {
  let room = MOST_BYTES;
  return (entries) => {
    let kept = 0;
    while (kept < entries.length && Buffer.byteLength(entries[kept]) < room)
      room -= Buffer.byteLength(entries[kept++]) + 1;
    const rest =
      kept < entries.length ? [`\n…and ${plural(entries.length - kept, "more", "more")}, left out for size.`] : [];
    return [...entries.slice(0, kept), ...rest].join("\n");
  };
}

function folded(summary: string, body: string): string {
  return `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;
}

/** For a job summary or a pull-request comment: the verdict, then what failed, and the rest folded away. */
export function markdownReport(result: GatedCheck): string {
  const points = checkPoints(result);
  const [problems, passed] = [points.filter(isProblem), points.filter((point) => !isProblem(point))];
  const { headline, findings } = checkVerdict(result);
  // The verdict lists the regressions too, and they are already among the problems.
  const remarks = findings.filter(({ label }) => !["Worse", "New", "Missing"].includes(label));
  const warnings = sharedWarnings(result.cases);
  const seeds = new Set(result.cases.flatMap((each) => (each.seeds.length > 0 ? formatSeeds(each.seeds) : [])));
  const fit = rationed();
  const parts = [
    `### ${result.passed ? "✅" : "❌"} retrystorm check`,
    `**${headline}**`,
    fit(problems.map(problemEntry)),
    fit(remarks.map(({ label, text }) => `- ${label}: ${literal(text)}`)),
    warnings.length > 0 &&
      folded(plural(warnings.length, "warning"), fit(warnings.map((line) => `- ${literal(line)}`))),
    passed.length > 0 &&
      folded(
        `What held (${passed.length})`,
        `| Case | Expected | Actual |\n|---|---|---|\n${fit(passed.map(passedRow))}`,
      ),
    `<sub>${[`retrystorm ${literal(result.release)}`, listOf([...seeds])].filter(Boolean).join(" · ")}</sub>`,
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
