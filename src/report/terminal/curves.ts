import { highest } from "../../metrics/arithmetic.js";
import type { Sample } from "../../run/sample.js";
import { hardestHit, ranked } from "../findings/finding.js";
import { formatSeconds, formatShare } from "../format.js";
import { spanStrip } from "./chart.js";
import type { Terminal } from "./text.js";

export interface Curve {
  readonly title: string;
  readonly series: readonly (number | null)[];
  readonly format?: (value: number) => string;
  readonly top?: number;
}

export function loadCurve({ timeline }: Sample, service: string): Curve {
  const title = `Attempts a second at ${service} (peaks of ${formatSeconds(timeline.binSeconds)} bins)`;
  return { title, series: timeline.series[`services.${service}.peakRate`] };
}

/** The first seed's curves, those that say most first. */
export function curvesOf(sample: Sample): Curve[] {
  const { series } = sample.timeline;
  const service = hardestHit(sample);
  const [[queue], [slowest], [deepest]] = [
    ranked(sample, "queues", "peakBacklog"),
    ranked(sample, "services", "downtime"),
    ranked(sample, "services", "peakQueue"),
  ];
  const progress = series[`services.${slowest}.recoveryProgress`];
  const depth = series[`services.${deepest}.queueDepth`];
  const curves: (Curve | false | undefined)[] = [
    service !== undefined && loadCurve(sample, service),
    queue !== undefined && { title: `Messages waiting in ${queue}`, series: series[`queues.${queue}.backlog`] },
    progress?.some((share) => share !== 1) && {
      title: `Recovery of ${slowest}`,
      series: progress,
      format: formatShare,
      top: 1,
    },
    series.goodput && { title: "Operations succeeding a second", series: series.goodput },
    // A handful waiting is an ordinary queue, and its curve is noise.
    depth && (highest(depth) ?? 0) >= 50 && { title: `Requests waiting at ${deepest}`, series: depth },
  ];
  return curves.filter((curve): curve is Curve => Boolean(curve));
}

/** When faults were on, and when users were down in the first seed. A strip with nothing on it is left out. */
export function troubleStrips(sample: Sample, labels: readonly ("fault" | "down")[], terminal: Terminal): string[] {
  const spans = {
    fault: sample.timeline.marks.filter(({ source }) => source === "fault"),
    down: sample.runs[0].downtime,
  };
  const paints = { fault: terminal.colors.magenta, down: terminal.colors.red };
  return labels
    .filter((label) => spans[label].length > 0)
    .map((label) => spanStrip(label, spans[label], sample.scenario.durationSeconds, terminal, paints[label]));
}
