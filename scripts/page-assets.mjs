import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const fromRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

function bundle(entry) {
  const options = { bundle: true, minify: true, write: false, format: "iife", target: "es2022", legalComments: "none" };
  return buildSync({ ...options, entryPoints: [fromRoot(`src/report/html/browser/${entry}`)] }).outputFiles[0].text;
}

/** What HTML reports inline, as a `define` for esbuild or vitest: src/report/html/document.ts reads these names. */
export function pageAssets() {
  const licence = readFileSync(fromRoot("node_modules/uplot/LICENSE"), "utf8");
  return {
    PAGE_SCRIPT: JSON.stringify(
      `/*! Includes uPlot (https://github.com/leeoniya/uPlot)\n${licence}\n*/\n${bundle("main.ts")}`,
    ),
    PAGE_STYLE: JSON.stringify(bundle("page.css")),
  };
}
