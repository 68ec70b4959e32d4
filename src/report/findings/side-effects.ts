import type { Sample } from "../../run/sample.js";
import { listOf, plural } from "../format.js";
import { amount, type Finding, finding, ranked, spoken } from "./finding.js";

const MOST_QUEUES = 3;

export function queueFindings(sample: Sample): Finding[] {
  const queues = ranked(sample, "queues", "peakBacklog");
  const shown = queues.slice(0, MOST_QUEUES).flatMap((name) => {
    const own = (metric: string): string => spoken(sample, `queues.${name}.${metric}`);
    const has = (metric: string): boolean => amount(sample, `queues.${name}.${metric}`) > 0;
    const drained = sample.lowerBounds.includes(`queues.${name}.drainTime`)
      ? `It had not drained by the end, when ${own("backlog")} remained.`
      : has("drainTime") && `It drained in ${own("drainTime")}.`;
    return finding(
      "Queue",
      `${name} held up to ${plural(amount(sample, `queues.${name}.peakBacklog`), "message")}, the oldest for ${own("oldestAge")}.`,
      drained,
      has("deadLetters") && `Dead letters: ${own("deadLetters")}.`,
      has("expired") && `Expired: ${own("expired")}.`,
    );
  });
  const others = queues.slice(MOST_QUEUES);
  return [...shown, ...finding("Queue", others.length > 0 && `Smaller backlogs: ${listOf(others)}.`)];
}

export function duplicateFindings(sample: Sample): Finding[] {
  if (ranked(sample, "services", "commits").length === 0) return [];
  const [duplicates, hidden] = [amount(sample, "duplicates"), amount(sample, "failedButCommitted")];
  return finding(
    "Writes",
    duplicates > 0
      ? `${plural(duplicates, "side effect was", "side effects were")} committed again.`
      : "No duplicates.",
    hidden > 0 && `${plural(hidden, "operation")} failed for the user although committed.`,
  );
}

export function billFindings(sample: Sample): Finding[] {
  const services = ranked(sample, "services", "cost");
  if (services.length === 0) return [];
  const items = Object.keys(sample.metrics)
    .filter((name) => name.startsWith("cost."))
    .sort((a, b) => amount(sample, b) - amount(sample, a))
    .map((name) => `${name.slice("cost.".length)} ${spoken(sample, name)}`);
  const byService = services.map((name) => `${name} ${spoken(sample, `services.${name}.cost`)}`);
  const each = sample.metrics.costPerSuccess === null ? "" : `; ${spoken(sample, "costPerSuccess")} for each success`;
  return finding(
    "Bill",
    `${spoken(sample, "cost")}, of which retries ran up ${spoken(sample, "retryCost")}${each}.`,
    items.length > 1 && `By item: ${listOf(items)}.`,
    byService.length > 1 && `By service: ${listOf(byService)}.`,
  );
}

export function logFindings(sample: Sample): Finding[] {
  if (!("logs.lines" in sample.metrics)) return [];
  const own = (metric: string): string => spoken(sample, `logs.${metric}`);
  return finding(
    "Logs",
    `${own("lines")} lines (${own("bytes")}), peaking at ${own("peakRate")}.`,
    amount(sample, "logs.droppedLines") > 0 && `The pipeline dropped ${own("droppedLines")}.`,
  );
}

export function alertFindings(sample: Sample): Finding[] {
  const firedAt = (name: string): number => sample.metrics[`alerts.${name}.firedAt`] ?? Number.MAX_VALUE;
  const stories = ranked(sample, "alerts", "fired")
    .sort((a, b) => firedAt(a) - firedAt(b))
    .map((name, place) => {
      if (firedAt(name) === Number.MAX_VALUE) return `${name} never fired`;
      const lead = `alerts.${name}.lead`;
      const ahead =
        place === 0 && amount(sample, lead) > 0 ? `, ${spoken(sample, lead)} before any on another signal` : "";
      return `${name} fired at ${spoken(sample, `alerts.${name}.firedAt`)}${ahead}`;
    });
  const others = stories.length > 5 ? `; and ${stories.length - 5} more` : "";
  return finding("Alerts", stories.length > 0 && `${stories.slice(0, 5).join("; ")}${others}.`);
}
