import { spellOutControls } from "./format.js";

/** Indented, but with each list of numbers on one line, since a time series has hundreds. */
export function toJson(value: unknown): string {
  const indented = spellOutControls(JSON.stringify(value, null, 2));
  // No string holds a raw line break, so this matches lists only.
  return `${indented.replace(/\[\n[\s\d.,e+\-nul]+\]/g, (list) => list.replace(/\s+/g, ""))}\n`;
}
