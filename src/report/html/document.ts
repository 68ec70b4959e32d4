import { createHash } from "node:crypto";
import { type Content, Markup, markup } from "../markup.js";

// Filled in at build time by scripts/page-assets.mjs.
declare const PAGE_SCRIPT: string;
declare const PAGE_STYLE: string;

export interface Page {
  readonly title: string;
  /** Such as the seeds and the length of the run. */
  readonly facts: readonly string[];
  readonly body: readonly Content[];
}

/** One file that needs no other. Its policy lets only its own script run, and lets nothing be fetched. */
export function renderDocument({ title, facts, body }: Page, command: string, release: string): string {
  const script = PAGE_SCRIPT;
  const digest = createHash("sha256").update(script).digest("base64");
  const policy = `default-src 'none'; script-src 'sha256-${digest}'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'`;
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · retrystorm ${command}</title>
<style>${new Markup(PAGE_STYLE)}</style>
</head>
<body>
<main>
<header><p class="brand">${[`retrystorm ${command}`, ...facts].join(" · ")}</p><h1>${title}</h1></header>
<noscript><p class="note">Scripts are off here, so the charts are not drawn. The text and tables are complete.</p></noscript>
${body}
<footer class="note">Made by retrystorm ${release}. Charts are drawn with uPlot (MIT licence, in this page's source).</footer>
</main>
<script>${new Markup(script)}</script>
</body>
</html>
`.source;
}
