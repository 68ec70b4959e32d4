// Checks in, tables out. A table's `title` heads it in the terminal, and its `name` marks its place in the docs.
import { ANSWER_COLUMNS } from "../calls/cases/answers.mjs";

const verdict = (passed) => (passed ? "ok" : "**MISS**");
const wholeNumbers = (values) => values.map(Math.round).join(", ");

function difference(value, reference) {
  const percent = (100 * (value / reference - 1)).toFixed(1);
  return Number(percent) === 0 ? "0.0%" : `${percent > 0 ? "+" : ""}${percent}%`;
}

/** Such as "3×17, 2, 1✓×4": the attempts of each call in turn, ticked where it succeeded. */
function callsText({ attempts, succeeded, byServer }) {
  const streaks = [];
  for (const [call, count] of attempts.entries()) {
    const text = `${count}${succeeded[call] ? "✓" : ""}`;
    if (streaks.at(-1)?.text === text) streaks.at(-1).calls++;
    else streaks.push({ text, calls: 1 });
  }
  const inTurn = streaks.map(({ text, calls }) => (calls > 1 ? `${text}×${calls}` : text)).join(", ");
  return byServer && Math.max(...attempts) > 1 ? `${inTurn} (${byServer.join("/")})` : inTurn;
}

export function answersTable(countChecks) {
  const checks = countChecks.filter(({ setup }) => setup.column);
  const columns = ANSWER_COLUMNS.filter((column) => checks.some(({ setup }) => setup.column === column));
  const cell = (subject, column) => {
    const check = checks.find(({ setup }) => setup.subject === subject && setup.column === column);
    if (!check) return "";
    const { passed, known, real, simulated } = check;
    if (known) return `**${real.attempts}, simulated ${simulated.attempts}**`;
    return passed ? String(real.attempts[0]) : `**MISS** real ${callsText(real)}, simulated ${callsText(simulated)}`;
  };
  const subjects = [...new Set(checks.map(({ setup }) => setup.subject))];
  return {
    name: "answers",
    title: "Attempts for one call, by answer (real and simulated are equal unless marked)",
    head: ["Preset", ...columns],
    rows: subjects.map((subject) => [subject, ...columns.map((column) => cell(subject, column))]),
  };
}

export function sequencesTable(countChecks) {
  return {
    name: "sequences",
    title: "Attempts of each call in turn (✓ succeeded, × calls alike, by server in brackets)",
    head: ["Software", "Case", "Real", "Simulated", "Match"],
    rows: countChecks
      .filter(({ setup }) => !setup.column)
      .map(({ setup, real, simulated, passed }) => [
        setup.subject,
        setup.name,
        callsText(real),
        callsText(simulated),
        verdict(passed),
      ]),
  };
}

export function gapsTable(checks) {
  const range = ({ leastMs, mostMs }) => [...new Set([leastMs, mostMs].map(Math.round))].join("–");
  return {
    name: "gaps",
    title: "Gaps between attempts",
    head: ["Preset", "Answer", "Simulated, ms", "Real, shortest", "Real, longest", "Real, free", "Match"],
    rows: checks.map(({ setup, ranges, shortestMs, longestMs, freeMs, passed }) => [
      setup.subject,
      setup.name,
      ranges.map(range).join(", "),
      ...[shortestMs, longestMs, freeMs].map(wholeNumbers),
      verdict(passed),
    ]),
  };
}

const STORM_FIGURES = {
  amplification: ["amplification", (value) => value.toFixed(3)],
  successRate: ["success rate", (value) => `${(100 * value).toFixed(1)}%`],
  effectiveDowntime: ["downtime", (value) => `${Number(value.toFixed(1))} s`],
};

export function stormsTable(checks) {
  const row = (storm, { metric, real, simulated, passed }, index) => {
    const [label, text] = STORM_FIGURES[metric];
    return [
      index === 0 ? storm.title : "",
      label,
      text(real),
      text(simulated.mean),
      [...new Set([simulated.least, simulated.most].map(text))].join(" to "),
      difference(simulated.mean, real),
      verdict(passed),
    ];
  };
  return {
    name: "storms",
    title: "Whole storms",
    head: ["Storm", "Figure", "Real", "Simulated", "Range of seeds", "Difference", "Match"],
    rows: checks.flatMap(({ storm, figures }) => figures.map((figure, index) => row(storm, figure, index))),
  };
}

export function closedFormsTable(checks) {
  return {
    name: "closedForms",
    title: "Closed forms",
    head: ["System", "Metric", "Formula", "Simulated", "Difference", "Match"],
    rows: checks.map(({ name, metric, exact, simulated, passed }) => [
      name,
      `\`${metric}\``,
      exact.toFixed(4),
      simulated.toFixed(4),
      difference(simulated, exact),
      verdict(passed),
    ]),
  };
}

export function awsBackoffTable(checks) {
  const pair = ({ reference, simulated }, digits) =>
    [reference, simulated].map(({ mean, error }) => `${mean.toFixed(digits)} ± ${error.toFixed(digits)}`);
  return {
    name: "awsBackoff",
    title: "The AWS backoff experiment: write calls and completion time",
    head: ["Clients", "Policy", "Calls, AWS", "Calls, retrystorm", "ms, AWS", "ms, retrystorm", "Match"],
    rows: checks.map(({ clients, policy, calls, completionMs, passed }) => [
      String(clients),
      policy,
      ...pair(calls, 1),
      ...pair(completionMs, 0),
      verdict(passed),
    ]),
  };
}
