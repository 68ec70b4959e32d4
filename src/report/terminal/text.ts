import picocolors from "picocolors";
import stringWidth from "string-width";
import { clip } from "../clip.js";
import { safeText } from "../format.js";

export { safeText };

export interface Terminal {
  readonly columns: number;
  /** These return their text as it is where colour is off. */
  readonly colors: ReturnType<typeof picocolors.createColors>;
}

export function terminalOf(columns = 80, color = false): Terminal {
  return { columns, colors: picocolors.createColors(color) };
}

/** In terminal cells. */
export function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : stringWidth(text);
}

export function padEnd(text: string, width: number): string {
  return text + " ".repeat(Math.max(0, width - widthOf(text)));
}

/** Clips plain text to a width in cells, where a character may take two. */
export function shorten(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  for (let most = width; ; most--) {
    const short = clip(text, Math.max(1, most));
    if (widthOf(short) <= width || most <= 1) return short;
  }
}

/**
 * Makes plain text safe and breaks it between words, but not between a number and its unit.
 * `lead` starts the first line and may be coloured; later lines are indented to match.
 */
export function wrap(text: string, columns: number, lead = ""): string {
  const indent = widthOf(lead);
  const lines: string[] = [];
  for (const word of safeText(text).split(/(?<!\d) +|(?<=\d) +(?!(?:ms|s|min|h|[KMGT]?B)\b)/)) {
    const last = lines.length - 1;
    if (last >= 0 && indent + widthOf(lines[last]) + 1 + widthOf(word) <= columns) lines[last] += ` ${word}`;
    else lines.push(word);
  }
  return (lead + lines.join(`\n${" ".repeat(indent)}`)).trimEnd();
}

/** Labels in a column, each with its text wrapped beside it. */
export function labelled(items: readonly { label: string; text: string }[], { columns, colors }: Terminal): string {
  const labels = items.map(({ label }) => shorten(safeText(label), Math.floor(columns / 3)));
  const width = Math.max(...labels.map(widthOf));
  return items.map(({ text }, i) => wrap(text, columns, `  ${colors.bold(padEnd(labels[i], width))}  `)).join("\n");
}

/** A whole report: the parts that are there, with a blank line between them. */
export function sections(parts: readonly (string | false | null | undefined)[]): string {
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
