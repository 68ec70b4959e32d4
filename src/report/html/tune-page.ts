import type { TunedPolicy, TuneResult } from "../../study/tune/result.js";
import { formatSeeds, plural } from "../format.js";
import { estimateLegend, formatEstimate } from "../key-metrics.js";
import { type Content, markup } from "../markup.js";
import { metricLabel } from "../study/tally.js";
import { policyLetter, summaryOf, tuneMetrics, tuneRows, tuneVerdict } from "../study/tune.js";
import type { Page } from "./document.js";
import type { Axis, ScatterPoint } from "./figure-data.js";
import { figure, figureGrid, picker, unitOf } from "./figures.js";
import { card, note, section, table, verdictBox } from "./parts.js";
import { descriptionOf, type PageContext, provenance } from "./provenance.js";

function tradeOff({ today, front }: TuneResult, withToday: boolean, across: string, up: string): Content {
  const pointFor = (policy: TunedPolicy, tag: string): ScatterPoint[] => {
    const [x, y] = [policy.metrics[across], policy.metrics[up]];
    if (typeof x !== "number" || typeof y !== "number") return [];
    const figures = [up, across].map((name) => `${metricLabel(name)} ${formatEstimate(summaryOf(policy), name)}`);
    const atLeast = [across, up].some((name) => policy.lowerBounds.includes(name));
    return [{ x, y, tag, atLeast, detail: `${tag}: ${figures.join(", ")}. ${policy.description}` }];
  };
  const ofFront = (confirmed: boolean): ScatterPoint[] =>
    front.flatMap((policy, index) => (policy.confirmed === confirmed ? pointFor(policy, policyLetter(index)) : []));
  const groups = [
    { label: "Today", pen: 1, points: withToday ? pointFor(today, "today") : [] },
    { label: "Confirmed on fresh seeds", pen: 0, points: ofFront(true) },
    { label: "Falls short", pen: 3, points: ofFront(false) },
  ].filter(({ points }) => points.length > 0);
  const axis = (name: string): Axis => ({ label: metricLabel(name), unit: unitOf(name) });
  const title = `${metricLabel(up)} against ${metricLabel(across)}`;
  return groups.length > 0 && figure(title, "", { kind: "scatter", x: axis(across), y: axis(up), groups });
}

export function tunePage(result: TuneResult, context: PageContext): Page {
  const { scenario, today, front, variant, freshSeeds } = result;
  const names = tuneMetrics(result);
  const policies = [today, ...front];
  // Each of the others is set against the one that tune ranks by.
  const main = names.includes("effectiveDowntime") ? "effectiveDowntime" : names[0];
  const plots = (withToday: boolean): Content =>
    figureGrid(names.filter((name) => name !== main).map((name) => tradeOff(result, withToday, main, name)));
  // Today's policy is often so far off that it would squeeze the others into one spot.
  const views = [
    ...(front.length > 1 ? [{ name: "the policies found", content: plots(false) }] : []),
    { name: "beside today's policy", content: plots(true) },
  ];
  const cutShort = policies.some(({ lowerBounds }) => names.some((name) => lowerBounds.includes(name)));
  return {
    title: scenario.label,
    facts: [plural(result.tried, "policy", "policies"), `confirmed on ${formatSeeds(freshSeeds)}`],
    body: [
      verdictBox(tuneVerdict(result)),
      card(
        table(tuneRows(result), (column) => column > 0),
        note(...estimateLegend(policies.map(summaryOf), names)),
      ),
      descriptionOf([scenario]),
      section(
        "Trade-offs",
        note(cutShort && "A hollow point is a lower bound."),
        views.length > 1 ? picker("Show", views) : views[0].content,
      ),
      section("Policy A, to paste under variants", variant && markup`<pre tabindex="0">${variant}</pre>`),
      provenance([scenario], [result.searchSeeds, freshSeeds], context),
    ],
  };
}
