import type { CallInfo } from "../../run/result.js";
import type { Summary } from "../../run/summary.js";
import { formatMetric } from "../format.js";

/** A few plain sentences under a one-word label. Users' names are in it as written: escape it for where it goes. */
export interface Finding {
  readonly label: string;
  readonly text: string;
}

export type Tone = "good" | "mixed" | "bad" | "unknown";

/** A result in plain words. */
export interface Verdict {
  readonly tone: Tone;
  readonly headline: string;
  readonly findings: readonly Finding[];
}

/** Nothing, if no sentence applies. */
export function finding(label: string, ...sentences: (string | false | null | undefined)[]): Finding[] {
  const text = sentences.filter(Boolean).join(" ");
  return text ? [{ label, text }] : [];
}

/** A metric's mean in a sentence, with what qualifies it. */
export function spoken({ metrics, lowerBounds, partial, seeds }: Summary, name: string): string {
  const some = name in partial ? ` (in ${partial[name]} of ${seeds.length} seeds)` : "";
  return `${lowerBounds.includes(name) ? "at least " : ""}${formatMetric(name, metrics[name])}${some}`;
}

/** For counts and rankings, where undefined and nothing come to the same. */
export function amount({ metrics }: Summary, name: string): number {
  return metrics[name] ?? 0;
}

/** The services, queues or alerts that have `metric`, the highest first. */
export function ranked(summary: Summary, section: string, metric: string): string[] {
  const valueFor = (name: string): number => amount(summary, `${section}.${name}.${metric}`);
  return Object.keys(summary.metrics)
    .flatMap((key) => {
      const name = key.split(".")[1];
      return key === `${section}.${name}.${metric}` ? [name] : [];
    })
    .sort((a, b) => valueFor(b) - valueFor(a));
}

/** The service whose load grew most, or with no growth anywhere the busiest. Undefined if there is no service. */
export function hardestHit(summary: Summary): string | undefined {
  const [grown] = ranked(summary, "services", "amplification");
  return isAmplified(amount(summary, `services.${grown}.amplification`))
    ? grown
    : ranked(summary, "services", "peakRate")[0];
}

/** Whether it shows as more than 1x. */
export function isAmplified(amplification: number): boolean {
  return amplification >= 1.005;
}

export function callName({ caller, target, via }: CallInfo): string {
  return `${caller} → ${target}${via === null ? "" : ` via ${via}`}`;
}
