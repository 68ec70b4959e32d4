import type { Verdict } from "../findings/finding.js";
import { labelled, type Terminal, wrap } from "./text.js";

const TONE_COLORS = { good: "green", mixed: "yellow", bad: "red", unknown: "cyan" } as const;

/** A title, and beside it the facts that frame the report. */
export function heading(title: string, facts: readonly string[], { columns, colors }: Terminal): string {
  return colors.dim(wrap([title, ...facts].join(" · "), columns));
}

export function renderVerdict({ tone, headline, findings }: Verdict, terminal: Terminal): string {
  const { colors, columns } = terminal;
  const top = colors.bold(colors[TONE_COLORS[tone]](wrap(headline, columns)));
  return findings.length > 0 ? `${top}\n\n${labelled(findings, terminal)}` : top;
}

/** Small print. Empty if there is none. */
export function footnote(sentences: readonly (string | false)[], { columns, colors }: Terminal): string {
  const text = sentences.filter(Boolean).join(" ");
  return text && colors.dim(wrap(text, columns));
}
