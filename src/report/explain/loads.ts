import type { ExplainedLoad } from "../../study/explain/explanation.js";
import { formatCount } from "../format.js";
import { table } from "../terminal/table.js";
import { labelled, type Terminal } from "../terminal/text.js";
import { footnote } from "../terminal/verdict.js";
import { formatAttempts, formatRate, formatTimes, layerName } from "./words.js";

const MOST_IN_WORDS = 10;
const MOST_FACTORS = 8;

function factorInWords({ cause, path, times }: ExplainedLoad["factors"][number]): string {
  const count = times === Infinity ? "unlimited" : formatCount(times);
  const owner = path.split(".")[1];
  return {
    retries: `${count} attempts (${layerName(path)})`,
    hedging: `${count} copies (${layerName(path)})`,
    redelivery: `${count} deliveries (${owner})`,
    redrive: `${count} (the redrive of ${owner})`,
    resubmission: `${count} submissions (${owner})`,
    "empty-cache": `${count} (the cache of ${owner}, emptied)`,
    "attempt-budget": `${count} (the attemptBudget of ${owner})`,
  }[cause];
}

function worstCaseInWords({ factors, worstCaseAmplification, worstCaseAttempts }: ExplainedLoad): string {
  const named = factors.slice(0, MOST_FACTORS).map(factorInWords);
  if (factors.length > MOST_FACTORS) named.push(`${factors.length - MOST_FACTORS} more`);
  const product = factors.reduce((total, { times }) => total * times, 1);
  const way = formatTimes(product) === formatTimes(worstCaseAmplification) ? "" : "On the worst of several ways: ";
  const each =
    worstCaseAttempts === worstCaseAmplification || worstCaseAttempts === Infinity
      ? ""
      : ` That is ${formatAttempts(worstCaseAttempts)} for one operation or message.`;
  return `${way}${named.join(" × ")}.${each}`;
}

function thresholdsInWords(figures: ExplainedLoad): string[] {
  const { overloadThreshold, overloadGuard, recoveryThreshold, sustainedAmplification } = figures;
  if (sustainedAmplification <= 1) return [];
  const above = (rate: number): string =>
    rate === 0 ? "At any load, given time," : `Above a load of ${formatRate(rate)},`;
  const guard = overloadGuard ? `, though ${overloadGuard}` : "";
  return [
    ...(overloadThreshold === null ? [] : [`${above(overloadThreshold)} retries can keep it overloaded${guard}.`]),
    ...(recoveryThreshold === null ? [] : [`${above(recoveryThreshold)} retries can keep its recovery from ending.`]),
  ];
}

function row(figures: ExplainedLoad, resubmits: boolean): string[] {
  const { service, worstCaseAmplification, withoutResubmission, sustainedAmplification, load, capacity } = figures;
  const threshold = Math.min(figures.overloadThreshold ?? Infinity, figures.recoveryThreshold ?? Infinity);
  return [
    service,
    formatTimes(worstCaseAmplification),
    ...(resubmits ? [formatTimes(withoutResubmission.amplification)] : []),
    formatTimes(sustainedAmplification),
    formatRate(load),
    formatRate(capacity),
    threshold === Infinity ? "any" : formatRate(threshold),
  ];
}

/** The hardest hit first. */
export function byWorstCase(loads: readonly ExplainedLoad[]): ExplainedLoad[] {
  return loads.toSorted((a, b) => b.worstCaseAmplification - a.worstCaseAmplification || 0);
}

export function renderLoads(loads: readonly ExplainedLoad[], terminal: Terminal): string {
  if (loads.length === 0) return "";
  const sorted = byWorstCase(loads);
  const resubmits = loads.some((each) => each.withoutResubmission.amplification !== each.worstCaseAmplification);
  const head = [
    "service",
    "worst case",
    ...(resubmits ? ["if none\nresubmit"] : []),
    "sustained",
    "load",
    "capacity",
    "safe load",
  ];
  const legend = footnote(
    [
      "Worst case: attempts for each one that is sent when nothing fails.",
      "Sustained: the most that a lasting failure keeps up, after budgets.",
      "Load: the peak steady rate, without bursts.",
      "Safe load: up to this, retries cannot keep it overloaded or down.",
    ],
    terminal,
  );
  const inWords = sorted
    .filter(({ factors }) => factors.length > 0)
    .slice(0, MOST_IN_WORDS)
    .map((each) => ({ label: each.service, text: [worstCaseInWords(each), ...thresholdsInWords(each)].join(" ") }));
  const rows = sorted.map((each) => row(each, resubmits));
  return `${table(head, rows, terminal)}\n${legend}\n\n${labelled(inWords, terminal)}`.trimEnd();
}
