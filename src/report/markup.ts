import { safeText } from "./format.js";

/** HTML or XML that is ready to write. Only this project's own templates make one. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

/** What a template takes: text, which it escapes, and markup. Nothing is written for false, null or undefined. */
export type Content = string | number | Markup | false | null | undefined | readonly Content[];

const ENTITIES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (content === false || content === null || content === undefined) return "";
  if (typeof content === "object") return content.map(sourceOf).join("");
  // XML has no way to hold control characters, lone surrogates or these two code points.
  const lines = String(content)
    .replace(/[\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD")
    .split(/\r?\n/);
  return lines
    .map(safeText)
    .join("\n")
    .replace(/[&<>"']/g, (character) => ENTITIES[character]);
}

/** A template in which whatever is put in stays text, between tags or in a quoted attribute. */
export function markup(literals: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(literals.map((literal, index) => literal + sourceOf(contents[index])).join(""));
}
