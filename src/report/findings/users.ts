import type { Sample } from "../../run/sample.js";
import type { SimulationResult } from "../../run/simulate.js";
import { differsFromZero, pairedDifference } from "../../run/statistics.js";
import { valuesOf } from "../../run/summary.js";
import { formatSeconds, formatShare, listOf, plural } from "../format.js";
import { amount, type Finding, finding, ranked, spoken } from "./finding.js";

const DOWNTIME = "effectiveDowntime";

/** What the retries changed, on average; 0 where several seeds leave it within chance. */
function effect(result: Sample, control: Sample, metric: string): number {
  const difference = pairedDifference(valuesOf(result.runs, metric), valuesOf(control.runs, metric));
  return difference.interval === null || differsFromZero(difference) ? (difference.mean ?? 0) : 0;
}

function effectOnDowntime(result: Sample, control: Sample): string | undefined {
  if (result.metrics[DOWNTIME] === null || control.metrics[DOWNTIME] === null) return undefined;
  const added = effect(result, control, DOWNTIME);
  const [cutShort, controlCutShort] = [result, control].map(({ lowerBounds }) => lowerBounds.includes(DOWNTIME));
  const without = amount(control, DOWNTIME) > 0 ? `users are down for ${spoken(control, DOWNTIME)}` : "users stay up";
  const size = `${cutShort || controlCutShort ? "at least " : ""}${formatSeconds(Math.abs(added))}`;
  if (added > 0 && amount(control, "succeeded") < 0.9 * amount(result, "succeeded")) {
    // Users who have given up are not waiting, so the control's shorter downtime is no merit.
    const lost = 1 - amount(control, "succeeded") / (amount(control, "operations") - amount(control, "resubmitted"));
    return `Without them ${without}, but ${formatShare(lost)} of users never get an answer.`;
  }
  if (added > 0 && !controlCutShort) return `They caused ${size} of the downtime: without them ${without}.`;
  if (added < 0 && !cutShort) return `They helped, saving ${size} of downtime: without them ${without}.`;
  if (cutShort && controlCutShort) return "Users are still down at the end without them too.";
  if (cutShort || controlCutShort) {
    return `Without them ${without}. The run ends too soon to say what they add or save.`;
  }
  if (amount(result, DOWNTIME) === amount(control, DOWNTIME)) return "They made no difference to the downtime.";
  return `They made no difference to the downtime beyond chance: without them ${without}.`;
}

export function retryFindings(result: SimulationResult): Finding[] {
  const { control } = result;
  if (!control) return [];
  const [own, without] = [result, control].map((sample) => spoken(sample, "successRate"));
  const raised = effect(result, control, "successRate") > 0 && own !== without;
  return finding(
    "Retries",
    effectOnDowntime(result, control),
    raised && `They raised the success rate from ${without} to ${own}.`,
  );
}

/** Only where clients fare differently. */
function successByClient(result: Sample): string | false {
  const metricOf = (client: string): string => `clients.${client}.successRate`;
  const clients = ranked(result, "clients", "successRate")
    .filter((name) => result.metrics[metricOf(name)] !== null)
    .reverse();
  const rates = clients.map((name) => amount(result, metricOf(name)));
  const parts = clients.map((name) => `${name} ${spoken(result, metricOf(name))}`);
  return Math.max(...rates) - rates[0] >= 0.05 && `Success by client: ${listOf(parts)}.`;
}

export function userFindings(result: SimulationResult): Finding[] {
  const operations = amount(result, "operations");
  if (operations === 0) return [];
  const errors = amount(result, "usersWithErrors");
  const others = [
    ["resubmitted", "came from users trying again"],
    ["degraded", "got a fallback answer"],
    ["unfinished", "had not finished"],
  ].filter(([name]) => amount(result, name) >= operations / 100);
  return finding(
    "Users",
    errors > 0 ? `${spoken(result, "usersWithErrors")} saw an error.` : "None saw an error.",
    `Of ${plural(operations, "operation")}, ${spoken(result, "succeeded")} succeeded` +
      `${others.map(([name, words]) => `; ${spoken(result, name)} ${words}`).join("")}.`,
    successByClient(result),
  );
}

export function outageFindings(result: SimulationResult): Finding[] {
  const { control } = result;
  const down = ranked(result, "services", "downtime").filter((name) => amount(result, `services.${name}.downtime`) > 0);
  const parts = down.map((name) => {
    const [own, without] = [result, control ?? result].map((sample) => spoken(sample, `services.${name}.downtime`));
    return `${name} was down for ${own}${own === without ? "" : ` (${without} without retries)`}`;
  });
  return finding("Outage", parts.length > 0 && `${listOf(parts)}.`);
}
