import { layerInWords } from "../../study/explain/findings/rule.js";
import type { Setting, Settings } from "../../study/explain/settings.js";
import { formatCount, formatValue } from "../format.js";

export function formatTimes(times: number): string {
  return times === Infinity ? "unbounded" : formatValue("ratio", times);
}

export function formatRate(perSecond: number): string {
  return perSecond === Infinity ? "unlimited" : formatValue("rate", perSecond);
}

export function formatAttempts(attempts: number): string {
  return attempts === Infinity ? "unlimited attempts" : `${formatCount(attempts)} attempt${attempts === 1 ? "" : "s"}`;
}

export function layerName(path: string): string {
  return layerInWords(path.split("."));
}

function flow(value: Setting): string {
  if (Array.isArray(value)) return `[${value.map(flow).join(", ")}]`;
  return typeof value === "object" ? `{${inline(value as Settings)}}` : String(value);
}

/** As the inside of a YAML flow mapping. No-break spaces keep each key with its value when the line is wrapped. */
export function inline(settings: Settings): string {
  return Object.entries(settings)
    .map(([key, value]) => `${key}:\u00a0${flow(value)}`)
    .join(", ");
}

/** Turns those back into ordinary spaces, once the text has been wrapped. */
export function withPlainSpaces(text: string): string {
  return text.replaceAll(":\u00a0", ": ");
}
