import type { CallInfo } from "../../run/result.js";
import type { Sample } from "../../run/sample.js";
import { amount, callName, isAmplified } from "../findings/finding.js";
import { formatMetric, plural } from "../format.js";
import { formatEstimate } from "../key-metrics.js";
import type { Content } from "../markup.js";
import { type Arrow, type Box, drawGraph } from "./graph-drawing.js";
import { card, fold, note, table } from "./parts.js";

/** More calls than this make a tangle. The table under the drawing has them all. */
const MOST_DRAWN_CALLS = 24;

/** An arrow runs between paths, such as `services.db`, and stands for all the layers of its call. */
function callsOf({ scenario, metrics }: Sample): Arrow[] {
  return scenario.calls
    .filter(({ via }) => via === null)
    .map((call) => {
      const { path, target } = call;
      const layers = scenario.calls.filter((layer) => layer.path === path || layer.path.startsWith(`${path}.via.`));
      const factors = layers.map((layer) => metrics[`${layer.path}.amplification`]);
      return {
        from: path.split(".", 2).join("."),
        to: `${`services.${target}.attempts` in metrics ? "services" : "queues"}.${target}`,
        title: callName(call),
        amplification: factors[0] === null ? null : factors.reduce<number>((all, factor) => all * (factor ?? 1), 1),
      };
    });
}

/** The calls that multiply load most, each with a way to it from where its traffic starts, for as long as there is room. */
function callsToDraw(calls: readonly Arrow[], sample: Sample): Arrow[] {
  const weight = ({ amplification, to }: Arrow): number =>
    (amplification ?? 0) * Math.max(1, amount(sample, `${to}.amplification`));
  const ranked = calls.toSorted((a, b) => weight(b) - weight(a));
  const chosen = new Set<Arrow>();
  const amplified = ranked.filter(({ amplification }) => isAmplified(amplification ?? 0));
  for (const call of calls.length > MOST_DRAWN_CALLS && amplified.length > 0 ? amplified : ranked) {
    const way: Arrow[] = [];
    for (let step: Arrow | undefined = call; step && !chosen.has(step); ) {
      way.push(step);
      const from: string = step.from;
      step = ranked.find(({ to }) => to === from);
    }
    const room = MOST_DRAWN_CALLS - chosen.size;
    if (way.length <= room || chosen.size === 0) for (const step of way.slice(0, room)) chosen.add(step);
  }
  return calls.filter((call) => chosen.has(call));
}

function boxFor(path: string, sample: Sample): Box {
  const [section, name] = path.split(".");
  const metric = (own: string): string => formatMetric(`${path}.${own}`, sample.metrics[`${path}.${own}`]);
  const details: Record<string, string> = {
    clients: `${metric("successRate")} succeed`,
    services: `${metric("amplification")} load`,
    queues: `${metric("deliveriesPerMessage")} deliveries`,
  };
  const hot = isAmplified(amount(sample, `${path}.amplification`));
  return { name, detail: details[section], rounded: section !== "services", hot };
}

export function callGraph(sample: Sample): Content {
  const calls = callsOf(sample);
  if (calls.length === 0) return false;
  const drawn = callsToDraw(calls, sample);
  return card(
    drawGraph(drawn, (path) => boxFor(path, sample)),
    note(
      "Rounded boxes are clients and queues. An arrow shows the attempts made for each call. A service shows its load against what it would get if nothing failed.",
      drawn.length < calls.length &&
        `These are ${drawn.length} of ${plural(calls.length, "call")}: those that multiply load most, and the way to them.`,
    ),
  );
}

/** Every layer of every call, the most amplified first. */
export function callTable(sample: Sample): Content {
  const columns = ["amplification", "calls", "attempts", "timeouts", "failed"];
  const amplification = ({ path }: CallInfo): number => amount(sample, `${path}.amplification`);
  const rows = sample.scenario.calls
    .toSorted((a, b) => amplification(b) - amplification(a))
    .map((call) => [callName(call), ...columns.map((column) => formatEstimate(sample, `${call.path}.${column}`))]);
  return (
    rows.length > 0 &&
    fold(
      `Every call (${rows.length})`,
      table([["call", ...columns], ...rows], (column) => column > 0),
    )
  );
}
