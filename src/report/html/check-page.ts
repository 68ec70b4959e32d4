import { formatLocation } from "../../input/error.js";
import type { Sample } from "../../run/sample.js";
import type { GatedCheck } from "../../study/baseline/result.js";
import { type CheckPoint, checkPoints, groupPoints, isProblem } from "../check-points.js";
import { checkVerdict } from "../check-verdict.js";
import { formatSeeds, plural } from "../format.js";
import { type Content, markup } from "../markup.js";
import { callGraph } from "./call-graph.js";
import type { Page } from "./document.js";
import { picker, timeline } from "./figures.js";
import { card, code, command, fold, note, section, table, toned, verdictBox } from "./parts.js";
import { type PageContext, provenance, titleOf, warningList } from "./provenance.js";
import { type Allowance, backdropOf, markList, runFigures } from "./run-figures.js";

const ALLOWANCE: Allowance = { services: 2, queues: 1, instanceRows: 60 };
/** The list of all cases has the rest, in brief. */
const MOST_PROBLEM_CARDS = 50;
const MOST_OPEN_CASES = 8;

function problemCard({ label, subject, outcome, location, replay }: CheckPoint): Content {
  return card(
    markup`<h3>${toned("bad", label)}</h3><dl class="facts"><dt>Expected</dt><dd>${code(subject)}</dd><dt>Actual</dt><dd>${outcome}</dd>
${location && markup`<dt>At</dt><dd>${code(formatLocation(location))}</dd>`}</dl>`,
    replay && command(replay),
  );
}

function caseFold(points: readonly CheckPoint[], seeds: readonly number[] | undefined, open: boolean): Content {
  const problems = points.filter(isProblem).length;
  const facts = [
    `${points.length - problems} of ${points.length} held`,
    ...(seeds?.length ? [formatSeeds(seeds)] : []),
  ];
  const rows = points.map((point) => [
    toned(isProblem(point) ? "bad" : "good", point.status),
    code(point.subject),
    point.outcome,
  ]);
  return fold(
    markup`${toned(problems > 0 ? "bad" : "good", points[0].label)} <small>${facts.join(" · ")}</small>`,
    markup`<div class="judged">${table([["", "expected", "actual"], ...rows], () => false)}</div>`,
    open,
  );
}

function replayPanel(sample: Sample): { name: string; content: Content } {
  return {
    name: `${sample.scenario.label}, seed ${sample.seeds[0]}`,
    content: [
      markList(sample.timeline.marks),
      timeline(backdropOf(sample), runFigures(sample, ALLOWANCE)),
      callGraph(sample),
    ],
  };
}

export function checkPage(result: GatedCheck, context: PageContext): Page {
  const { cases } = result;
  const points = checkPoints(result);
  const problems = points.filter(isProblem);
  const seedsByLabel = new Map(cases.map(({ label, seeds }) => [label, seeds]));
  const groups = groupPoints(points, ({ label }) => label);
  const scenarios = cases.map(({ scenario }) => scenario);
  const unjudged = cases.filter(({ label }) => !groups.some(([first]) => first.label === label));
  return {
    title: titleOf(scenarios),
    facts: [plural(cases.length, "case")],
    body: [
      verdictBox(checkVerdict(result)),
      problems.slice(0, MOST_PROBLEM_CARDS).map(problemCard),
      note(
        problems.length > MOST_PROBLEM_CARDS &&
          `${problems.length - MOST_PROBLEM_CARDS} more are listed under their cases.`,
      ),
      warningList(cases),
      section(
        "Every case",
        groups.map((own) => caseFold(own, seedsByLabel.get(own[0].label), groups.length <= MOST_OPEN_CASES)),
        note(unjudged.length > 0 && `Expecting nothing: ${unjudged.map(({ label }) => label).join(", ")}.`),
      ),
      section("What went wrong", picker("Failing run", (context.replays ?? []).map(replayPanel))),
      provenance(scenarios, [...seedsByLabel.values()], context),
    ],
  };
}
