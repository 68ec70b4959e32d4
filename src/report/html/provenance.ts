import { argumentFor, type ScenarioInfo } from "../../run/result.js";
import type { Sample } from "../../run/sample.js";
import type { LoadedScenario } from "../../scenario/load.js";
import { describeSlo } from "../findings/ending.js";
import { formatSeconds, formatSeeds, listOf, plural } from "../format.js";
import { type Content, markup } from "../markup.js";
import { sharedWarnings, type Warned } from "../shared-place.js";
import { bullets, card, code, command, fold, note, section, toned } from "./parts.js";

/** What a page shows beyond its result. */
export interface PageContext {
  /** The scenarios that were run, whose text the page then includes. */
  readonly scenarios?: readonly LoadedScenario[];
  /** The command that made the result. */
  readonly commandLine?: string;
  /** For a check: results of `simulate` on failing seeds, to chart. */
  readonly replays?: readonly Sample[];
}

/** Of all the scenario files on one page together. */
const MOST_SOURCE_CHARACTERS = 200_000;

const MODEL_RULES = [
  "These figures come from a model, and are only as good as the numbers in the scenario.",
  "An operation is one thing that a user asked for. It makes calls, and a call makes attempts. Amplification is the attempts that a service got, over what the same demand would send it if nothing failed.",
  "A server does not know that its caller has left: timed-out work is still served, unless the scenario turns on cancellation or deadline propagation.",
  "Each instance of a caller has its own budgets and breakers, unless the scenario gives them another scope.",
  "The run stops at its duration. A figure marked ≥ or “at least” was cut short by that, and its true value is no lower.",
];

export function titleOf(scenarios: readonly ScenarioInfo[]): string {
  return listOf([...new Set(scenarios.map(({ name }) => name))]);
}

export function warningList(sources: readonly Warned[]): Content {
  const lines = sharedWarnings(sources);
  return lines.length > 0 && fold(toned("mixed", plural(lines.length, "warning")), bullets(lines), lines.length <= 5);
}

export function descriptionOf(scenarios: readonly ScenarioInfo[]): Content {
  const [only, other] = new Set(scenarios.map(({ description }) => description));
  return only && other === undefined && markup`<p class="description">${only}</p>\n`;
}

function assumptions(scenarios: readonly ScenarioInfo[], seeds: readonly (readonly number[])[]): Content {
  const distinct = (texts: readonly string[]): string[] => [...new Set(texts)];
  const bins = distinct(scenarios.map(({ binSeconds }) => formatSeconds(binSeconds)));
  const seedSets = distinct(seeds.filter(({ length }) => length > 0).map(formatSeeds));
  const several = seeds.some(({ length }) => length > 1);
  const chance = several
    ? "Intervals cover chance between seeds, not doubt about the inputs."
    : "Another seed gives somewhat different figures.";
  return bullets([
    ...MODEL_RULES,
    ...distinct(scenarios.map((scenario) => describeSlo({ scenario } as Sample))),
    `Peak rates are taken over bins of ${listOf(bins)}.`,
    ...(seedSets.length > 0 ? [`Chance is drawn from ${listOf(seedSets)}. ${chance}`] : []),
  ]);
}

function changesTo({ variant, overrides }: ScenarioInfo): string[] {
  return [...(variant === null ? [] : [`variant ${variant}`]), ...overrides];
}

function sources(loaded: readonly LoadedScenario[]): Content[] {
  const files = [...new Map(loaded.map((each) => [each.file, each])).values()];
  const most = Math.floor(MOST_SOURCE_CHARACTERS / files.length);
  return files.map((each) =>
    fold(markup`Scenario ${code(argumentFor(each))}`, [
      markup`<pre tabindex="0">${each.text.slice(0, most)}</pre>`,
      note(each.text.length > most && "The rest of the file is left out, to keep this page small."),
    ]),
  );
}

/** The end of every page: what it assumes, what it ran, and how to get it again. */
export function provenance(
  scenarios: readonly ScenarioInfo[],
  seeds: readonly (readonly number[])[],
  { scenarios: loaded = [], commandLine }: PageContext,
): Content {
  if (scenarios.length === 0) return false;
  // What every scenario of the page has in common; the rest is what the page compares.
  const changes = changesTo(scenarios[0]).filter((change) =>
    scenarios.every((each) => changesTo(each).includes(change)),
  );
  return [
    section("Assumptions", card(assumptions(scenarios, seeds))),
    section(
      "Reproduce it",
      commandLine && [command(commandLine), note("The same scenario, seeds and release give the same figures.")],
      changes.length > 0 && card("Applied to the file:", bullets(changes.map(code))),
      sources(loaded),
    ),
  ];
}
