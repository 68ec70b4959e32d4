import { formatLocation, formatProblem } from "../../input/error.js";
import type { CheckedCase, CheckedExpectation, CheckResult } from "../../run/check.js";
import { checkVerdict, describeActual } from "../check-verdict.js";
import { formatSeeds } from "../format.js";
import { padEnd, safeText, sections, type Terminal, widthOf, wrap } from "./text.js";
import { renderVerdict } from "./verdict.js";

const DETAIL = " ".repeat(8);

function renderExpectation(expectation: CheckedExpectation, width: number, { colors, columns }: Terminal): string {
  const { failure, location } = expectation;
  const text = safeText(expectation.text);
  if (!failure) return `  ${colors.green("ok")}    ${padEnd(text, width)}  ${colors.dim(describeActual(expectation))}`;
  // The place and the command stay on one line each, to be clicked and copied.
  return [
    `  ${colors.red(colors.bold("FAIL"))}  ${text}`,
    wrap(describeActual(expectation), columns, `${DETAIL}actual  `),
    `${DETAIL}at      ${safeText(formatLocation(location))}`,
    `${DETAIL}replay  ${safeText(failure.replay)}`,
  ].join("\n");
}

function renderCase({ label, seeds, refusal, expectations }: CheckedCase, terminal: Terminal): string {
  const { colors, columns } = terminal;
  const title = colors.bold(safeText(label));
  if (refusal) return `${title}\n${wrap(formatProblem(refusal), columns, `  ${colors.red(colors.bold("STOP"))}  `)}`;
  if (expectations.length === 0) return `${title}${colors.dim(" · expects nothing")}`;
  const width = Math.min(columns / 2, Math.max(...expectations.map(({ text }) => widthOf(text))));
  const lines = expectations.map((expectation) => renderExpectation(expectation, width, terminal));
  return [title + colors.dim(` · ${formatSeeds(seeds)}`), ...lines].join("\n");
}

export function renderCheck(result: CheckResult, terminal: Terminal): string {
  return sections([
    ...result.cases.map((each) => renderCase(each, terminal)),
    renderVerdict(checkVerdict(result), terminal),
  ]);
}
