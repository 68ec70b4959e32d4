import type { Mark } from "../../metrics/run.js";
import type { Sample } from "../../run/sample.js";
import { amount, callName, hardestHit, ranked } from "../findings/finding.js";
import { formatSeconds, plural } from "../format.js";
import type { Content } from "../markup.js";
import type { Backdrop } from "./figure-data.js";
import { figureGrid, picker } from "./figures.js";
import { bullets, fold, note, subsection } from "./parts.js";
import {
  accountFigures,
  breakerFigure,
  instanceFigures,
  queueFigures,
  serviceFigures,
  userFigures,
} from "./series-figures.js";

/** How much of a large system is charted, so that a page stays small. */
export interface Allowance {
  readonly services: number;
  readonly queues: number;
  /** For the heat maps of all services together. */
  readonly instanceRows: number;
}

const MOST_HEAT_MAPPED_SERVICES = 4;

export function backdropOf({ scenario, timeline, runs: [{ downtime, incident }] }: Sample): Backdrop {
  return { endSeconds: scenario.durationSeconds, marks: timeline.marks, downtime, incident };
}

/** The hardest hit, then those that a fault struck, then the rest by amplification. */
function servicesByInterest(sample: Sample): string[] {
  const all = ranked(sample, "services", "amplification");
  const struck = new Set(sample.timeline.marks.map(({ target }) => target));
  const hardest = hardestHit(sample);
  return [...new Set([...all.filter((name) => name === hardest), ...all.filter((name) => struck.has(name)), ...all])];
}

function leftOut(shown: number, all: number, noun: string): Content {
  return note(
    all > shown && `The ${shown} most affected of ${plural(all, noun)} are charted; --csv has the series of all.`,
  );
}

export function serviceSection(sample: Sample, allowance: Allowance): Content {
  const { timeline } = sample;
  const all = servicesByInterest(sample);
  const shown = all.slice(0, allowance.services);
  const mapped = shown.filter((name) => Object.hasOwn(timeline.instances, name)).slice(0, MOST_HEAT_MAPPED_SERVICES);
  const mostRows = Math.floor(allowance.instanceRows / mapped.length);
  const panels = shown.map((name) => ({
    name,
    content: [
      figureGrid(serviceFigures(timeline, name)) || note("It got no requests."),
      mapped.includes(name) && figureGrid(instanceFigures(timeline.instances[name], mostRows)),
    ],
  }));
  return [picker("Service", panels), leftOut(shown.length, all.length, "service")];
}

/** Everything that the first seed of a sample recorded. */
export function runFigures(sample: Sample, allowance: Allowance): Content {
  const { timeline, scenario } = sample;
  const queues = ranked(sample, "queues", "peakBacklog");
  const shown = queues.slice(0, allowance.queues);
  const calls = scenario.calls.map((call) => ({ path: call.path, label: callName(call) }));
  const users = amount(sample, "operations") > 0 ? userFigures(timeline) : [];
  return [
    serviceSection(sample, allowance),
    subsection("Users", figureGrid(users)),
    picker(
      "Queue",
      shown.map((name) => ({ name, content: figureGrid(queueFigures(timeline, name)) })),
    ),
    leftOut(shown.length, queues.length, "queue"),
    subsection("Defences", figureGrid([breakerFigure(timeline, calls)])),
    subsection("Logs and cost", figureGrid(accountFigures(timeline))),
  ];
}

export function describeSteps({ timeline: { stepSeconds, binSeconds } }: Sample): string {
  const step = `A step is ${formatSeconds(stepSeconds)}`;
  if (stepSeconds === binSeconds) return `${step}.`;
  return `${step}: rates are its mean, while queues and the “busiest” line keep its peak.`;
}

export function markList(marks: readonly Mark[]): Content {
  const lines = marks.map(({ source, kind, target, from, until }) => {
    const when = `At ${formatSeconds(from)}${until > from ? `, for ${formatSeconds(until - from)}` : ""}`;
    return `${when}: ${kind} ${source === "fault" ? "fault in" : "action on"} ${target}`;
  });
  return lines.length > 3
    ? fold(`Faults and actions (${lines.length})`, bullets(lines))
    : note(...lines.map((line) => `${line}.`));
}
