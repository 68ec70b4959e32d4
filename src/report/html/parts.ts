import type { Summary } from "../../run/summary.js";
import type { Tone, Verdict } from "../findings/finding.js";
import { formatEstimate } from "../key-metrics.js";
import { type Content, type Markup, markup } from "../markup.js";

/** Each tone has a sign as well as a colour. */
const SIGNS: Readonly<Record<Tone, string>> = { good: "✓", mixed: "!", bad: "✗", unknown: "?" };

export function toned(tone: Tone, text: string): Markup {
  return markup`<span class="toned ${tone}">${SIGNS[tone]}&nbsp;${text}</span>`;
}

export function verdictBox({ tone, headline, findings }: Verdict): Markup {
  const rows = findings.map(({ label, text }) => markup`<dt>${label}</dt><dd>${text}</dd>`);
  return markup`<section class="verdict ${tone}"><h2><span class="sign" aria-hidden="true">${SIGNS[tone]}</span>${headline}</h2>
${rows.length > 0 && markup`<dl class="facts">${rows}</dl>`}</section>\n`;
}

export function tiles(items: readonly { label: string; value: string; note?: Content }[]): Markup {
  const each = items.map(
    ({ label, value, note }) =>
      markup`<div class="tile"><dt>${label}</dt><dd>${value}<small>${note}</small></dd></div>`,
  );
  return markup`<dl class="tiles">${each}</dl>\n`;
}

/** Nothing, if there is nothing to put under the heading. */
export function section(heading: string, ...contents: Content[]): Content {
  return markup`${contents}`.source !== "" && markup`<section><h2>${heading}</h2>\n${contents}</section>\n`;
}

export function subsection(heading: string, content: Content): Content {
  return content && markup`<h3>${heading}</h3>\n${content}`;
}

export function card(...contents: Content[]): Markup {
  return markup`<div class="card">${contents}</div>\n`;
}

export function fold(summary: Content, content: Content, open = false): Markup {
  return markup`<details${open && " open"}><summary>${summary}</summary>${content}</details>\n`;
}

export function note(...sentences: (string | false)[]): Content {
  return sentences.some(Boolean) && markup`<p class="note">${sentences.filter(Boolean).join(" ")}</p>\n`;
}

export function bullets(items: readonly Content[]): Content {
  return items.length > 0 && markup`<ul>${items.map((item) => markup`<li>${item}</li>`)}</ul>\n`;
}

export function code(text: string): Markup {
  return markup`<code>${text}</code>`;
}

export function command(line: string): Markup {
  return markup`<pre class="command">${line}</pre>\n`;
}

/** For a table: a mean, with its interval under it. */
export function stacked(summary: Summary, metric: string): Markup {
  const mean = formatEstimate({ ...summary, intervals: {}, partial: {} }, metric);
  const [qualifiers] = /[±(].*/.exec(formatEstimate(summary, metric)) ?? [];
  return markup`${mean}${qualifiers && markup` <small>${qualifiers}</small>`}`;
}

/** Lets a long path wrap at its dots. */
function breakable(cell: Content): Content {
  return typeof cell === "string"
    ? cell.split(/(?<=\.)/).map((part, index) => [index > 0 && markup`<wbr>`, part])
    : cell;
}

const MOST_ROWS = 1000;

/** The head comes first. Columns for which `isNumber` holds are aligned right. */
export function table([head, ...rows]: readonly (readonly Content[])[], isNumber: (column: number) => boolean): Markup {
  const cells = (tag: string, row: readonly Content[]): Markup[] =>
    row.map((cell, column) => markup`<${tag}${isNumber(column) && " class=number"}>${cell}</${tag}>`);
  const body = rows.slice(0, MOST_ROWS).map((row) => markup`<tr>${cells("td", row)}</tr>\n`);
  return markup`<div class="scroll" tabindex="0"><table><thead><tr>${cells("th", head.map(breakable))}</tr></thead><tbody>${body}</tbody></table></div>
${note(rows.length > MOST_ROWS && `The first ${MOST_ROWS} of ${rows.length} rows are shown; --json has them all.`)}`;
}
