import { highest, sum } from "../../metrics/arithmetic.js";
import type { MetricUnit } from "../../metrics/catalogue.js";
import type { InstanceGrid, Timeline } from "../../metrics/run.js";
import { formatSeconds } from "../format.js";
import type { Content } from "../markup.js";
import { extremeOf, mergeRows } from "./downsample.js";
import type { Line, Values } from "./figure-data.js";
import { figure } from "./figures.js";

type LineOf = Omit<Line, "values"> & { readonly values: Values | undefined };

export function hasSignal(values: Values | undefined): values is Values {
  return values?.some(Boolean) ?? false;
}

/** A chart that stays at zero is left out. So is any such line, unless it is the chart's main area. */
function chart(
  { stepSeconds, binSeconds }: Timeline,
  title: string,
  note: string,
  unit: MetricUnit,
  all: readonly LineOf[],
): Content {
  const lines = all.filter((line): line is Line =>
    line.look === "area" ? line.values !== undefined : hasSignal(line.values),
  );
  // A brief dip is lost in a long step's mean, so a flat line must not pass for a steady system.
  const over = unit === "rate" && stepSeconds > binSeconds ? `, as means over ${formatSeconds(stepSeconds)}` : "";
  return (
    lines.some(({ values, offScale }) => !offScale && hasSignal(values)) &&
    figure(title, note + over, { kind: "time", stepSeconds, unit, lines })
  );
}

export function userFigures(timeline: Timeline): Content[] {
  const { series } = timeline;
  return [
    chart(timeline, "Goodput", "operations a second", "rate", [
      { label: "Succeeded", pen: 2, look: "area", values: series.goodput },
      { label: "Started", pen: "ink", look: "guide", values: series.operations },
      { label: "Failed", pen: 3, look: "plain", values: series.failures },
    ]),
    chart(timeline, "Latency", "of operations that succeeded", "seconds", [
      { label: "p50", pen: 0, look: "area", values: series["latency.p50"] },
      { label: "p99", pen: 1, look: "plain", values: series["latency.p99"] },
    ]),
  ];
}

/** The load comes first. */
export function serviceFigures(timeline: Timeline, name: string): Content[] {
  const of = (series: string): Values | undefined => timeline.series[`services.${name}.${series}`];
  const [first, retries] = [of("firstAttempts"), of("retries")];
  const all = hasSignal(retries) ? retries.map((value, step) => (value ?? 0) + (first?.[step] ?? 0)) : undefined;
  const averaged = timeline.stepSeconds > timeline.binSeconds;
  // A capacity far above the load would flatten it.
  const offScale = (highest(of("capacity") ?? []) ?? 0) > 5 * (highest(of("peakRate") ?? []) ?? 0);
  const one = (title: string, note: string, unit: MetricUnit, label: string, series: string, pen: number): Content =>
    chart(timeline, title, note, unit, [{ label, pen, look: "area", values: of(series) }]);
  return [
    chart(timeline, "Load", `attempts a second at ${name}`, "rate", [
      { label: "With retries", pen: 1, look: "hatched", values: all },
      { label: "First attempts", pen: 0, look: "area", values: first },
      {
        label: `Busiest ${formatSeconds(timeline.binSeconds)}`,
        pen: 3,
        look: "plain",
        values: averaged ? of("peakRate") : undefined,
      },
      {
        label: offScale ? "Capacity (far above)" : "Capacity",
        pen: "ink",
        look: "guide",
        offScale,
        values: of("capacity"),
      },
    ]),
    one("Recovery progress", "of its slowest instance", "share", "Progress", "recoveryProgress", 2),
    chart(timeline, "Queue depth", "requests, over all instances", "count", [
      { label: "Waiting", pen: 4, look: "area", values: of("queueDepth") },
      { label: "In service", pen: 0, look: "plain", values: of("busyWorkers") },
    ]),
    one("Useful answers", "successes a second that reached a waiting caller", "rate", "Answers", "goodput", 2),
    one("Instances", "in service", "count", "Instances", "instances", 0),
    one("Cache", "hits ÷ look-ups", "share", "Hit rate", "cacheHitRate", 5),
  ];
}

export function queueFigures(timeline: Timeline, name: string): Content[] {
  const of = (series: string): Values | undefined => timeline.series[`queues.${name}.${series}`];
  return [
    chart(timeline, "Backlog", "messages waiting or being handled", "count", [
      { label: "Messages", pen: 4, look: "area", values: of("backlog") },
    ]),
    chart(timeline, "Oldest message", "its age", "seconds", [
      { label: "Age", pen: 3, look: "area", values: of("oldestAge") },
    ]),
    chart(timeline, "Deliveries", "messages a second", "rate", [
      { label: "Delivered", pen: 0, look: "area", values: of("deliveries") },
      { label: "Dead-lettered", pen: 1, look: "plain", values: of("deadLetters") },
    ]),
  ];
}

export function accountFigures(timeline: Timeline): Content[] {
  const { series } = timeline;
  return [
    chart(timeline, "Logs", "lines a second", "rate", [
      { label: "Written", pen: 0, look: "area", values: series["logs.lines"] },
      { label: "Dropped", pen: 1, look: "plain", values: series["logs.droppedLines"] },
    ]),
    chart(timeline, "Cost", "a second", "money", [{ label: "Cost", pen: 4, look: "area", values: series.cost }]),
  ];
}

/** With more, a single sick instance would be a line too thin to see. */
const MOST_HEAT_ROWS = 100;
const MOST_BREAKERS = 6;

/** `calls` have a breaker. Those that opened most come first, and one that never opened is drawn too. */
export function breakerFigure(
  { series, stepSeconds }: Timeline,
  calls: readonly { path: string; label: string }[],
): Content {
  const openTime = (values: Values): number => sum(values.map((value) => value ?? 0));
  const lines = calls
    .map(({ path, label }) => ({ label, values: series[`${path}.breaker.openShare`] }))
    .filter(({ values }) => values)
    .sort((a, b) => openTime(b.values) - openTime(a.values));
  const shown = lines.slice(0, MOST_BREAKERS).map((line, pen) => ({ ...line, pen }));
  const which =
    lines.length > shown.length ? `, on the ${shown.length} of ${lines.length} calls where they were open longest` : "";
  const note = `share that is open or half-open${which}`;
  return shown.length > 0 && figure("Breakers", note, { kind: "time", stepSeconds, unit: "share", lines: shown });
}

/** Attempts, retries and latency by instance and time, in at most `allowedRows` rows. */
export function instanceFigures(grid: InstanceGrid, allowedRows: number): Content[] {
  const mostRows = Math.min(allowedRows, MOST_HEAT_ROWS);
  const merged = Math.ceil(grid.attempts.length / mostRows);
  const perRow = merged * grid.instancesPerRow;
  const instances = grid.attempts.length * grid.instancesPerRow;
  const worst = perRow > 1 ? `; a row is the highest of ${perRow} instances` : "";
  const map = (title: string, note: string, unit: MetricUnit, rows: readonly Values[]): Content => {
    const cells = mergeRows(rows, mostRows);
    const names = cells.map((_, row) => {
      const [first, last] = [row * perRow, Math.min(instances, (row + 1) * perRow) - 1];
      return last > first ? `${first}–${last}` : `${first}`;
    });
    const data = {
      kind: "heat",
      columns: { stepSeconds: grid.stepSeconds },
      rows: { label: "Instance", names },
      unit,
      cells,
    } as const;
    return cells.some((row) => extremeOf(row, "peaks")) && figure(title, note + worst, data);
  };
  const step = formatSeconds(grid.stepSeconds);
  return [
    map("Attempts by instance", `a second, over ${step}`, "rate", grid.attempts),
    map("Retries by instance", `a second, over ${step}`, "rate", grid.retries),
    map("Latency by instance", "mean, to an answer or a timeout", "seconds", grid.latency),
  ];
}
