import { describeMetric } from "../metrics/catalogue.js";
import type { ScenarioInfo } from "../run/result.js";
import type { Summary } from "../run/summary.js";
import { amount, ranked } from "./findings/finding.js";
import { formatMetric, formatWithMargin } from "./format.js";

export interface KeyMetric {
  readonly name: string;
  /** In lower case, to fit in a sentence. */
  readonly label: string;
}

/** The few metrics that tell these results' story, the weightiest first. Features that none uses are left out. */
export function keyMetrics(summaries: readonly (Summary & { scenario?: ScenarioInfo })[]): KeyMetric[] {
  const positive = (name: string): boolean => summaries.some((summary) => amount(summary, name) > 0);
  const defined = (name: string): boolean => summaries.some(({ metrics }) => typeof metrics[name] === "number");
  const worst = (section: string, metric: string): string | undefined =>
    summaries
      .flatMap((summary) => ranked(summary, section, metric))
      .find((name) => positive(`${section}.${name}.${metric}`));
  const [service, queue] = [worst("services", "downtime"), worst("queues", "peakBacklog")];
  const watchedClients = [...new Set(summaries.flatMap(({ scenario }) => scenario?.expectedMetrics ?? []))]
    .filter((name) => /^clients\.[^.]+\.successRate$/.test(name))
    .slice(0, 2);
  const hasUsers = positive("operations");
  const rows: (readonly [name: string, label: string, wanted: boolean])[] = [
    ["effectiveDowntime", "user downtime", true],
    [`services.${service}.downtime`, `${service} downtime`, service !== undefined],
    ["successRate", "success rate", hasUsers],
    ...watchedClients.map((name) => [name, `${name.split(".")[1]} success`, true] as const),
    ["usersWithErrors", "users with errors", positive("usersWithErrors")],
    [`queues.${queue}.deadLetters`, "dead letters", positive(`queues.${queue}.deadLetters`)],
    [`queues.${queue}.latency.p50`, "p50 latency", !hasUsers],
    [`queues.${queue}.drainTime`, "drain time", queue !== undefined],
    [`queues.${queue}.peakBacklog`, "peak backlog", queue !== undefined],
    ["duplicates", "duplicates", worst("services", "commits") !== undefined],
    ["cost", "cost", positive("cost")],
    ["amplification", "amplification", true],
    ["peakRate", "peak rate", true],
    ["wastedWork", "wasted work", summaries.some((summary) => amount(summary, "wastedWork") >= 0.001)],
    [hasUsers ? "latency.p99" : `queues.${queue}.latency.p99`, "p99 latency", true],
  ];
  return rows.filter(([name, , wanted]) => wanted && defined(name)).map(([name, label]) => ({ name, label }));
}

/** A mean for a table: "≥" if it was cut short, "±" its 95% interval, and how many seeds define it if not all. */
export function formatEstimate({ metrics, intervals, lowerBounds, partial, seeds }: Summary, name: string): string {
  const mean = metrics[name] ?? null;
  if (mean === null) return formatMetric(name, mean);
  const [low, high] = intervals[name] ?? [mean, mean];
  const halfWidth = Math.max(mean - low, high - mean);
  const unit = describeMetric(name)?.unit ?? "count";
  const value = halfWidth > Math.abs(mean) * 1e-9 ? formatWithMargin(unit, mean, halfWidth) : formatMetric(name, mean);
  return `${lowerBounds.includes(name) ? "≥" : ""}${value}${name in partial ? ` (${partial[name]}/${seeds.length})` : ""}`;
}

/** Explains the marks that `formatEstimate` puts on these metrics, and no others. */
export function estimateLegend(summaries: readonly Summary[], names: readonly string[]): string[] {
  const cells = summaries.flatMap((summary) => names.map((name) => formatEstimate(summary, name))).join();
  const marks = [
    ["±", "± is the 95% interval of the mean."],
    ["≥", "≥ marks what the end of the run cut short."],
    ["(", "(k/n) is a mean over the k seeds that define it."],
  ];
  return marks.filter(([mark]) => cells.includes(mark)).map(([, sentence]) => sentence);
}
