import { mkdirSync, readFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { fileURLToPath } from "node:url";
import writeFileAtomic from "write-file-atomic";
import { stormFigure } from "./figure.mjs";

const DOCS = new URL("../../docs/", import.meta.url);
const FIGURES = "validation/";

function markdownTable({ head, rows }) {
  return [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

function stormSection({ storm, serviceTime: { meanMs, sdMs } }) {
  const { instances, workers } = storm.provider;
  return [
    `### ${storm.title}`,
    `${storm.setUp} Steady traffic is ${storm.perSecond} operations a second. The provider has ` +
      `${instances * workers} workers, with a measured service time of ${meanMs.toFixed(1)} ms (sd ${sdMs.toFixed(1)}).`,
    `![Real and simulated attempts and successes a second](${FIGURES}${storm.id}.svg)`,
  ].join("\n\n");
}

function conditions({ summary, versions }) {
  return (
    `${summary} Measured on ${new Date().toISOString().slice(0, 10)} with \`npm run validate -- --write\`, ` +
    `on ${availableParallelism()} cores (${cpus()[0].model}) and Node ${process.versions.node}, ` +
    `against ${versions.join(", ")}.`
  );
}

function write(name, text) {
  writeFileAtomic.sync(fileURLToPath(new URL(name, DOCS)), text);
}

/** Rewrites the figures, and the parts of docs/validation.md between `<!-- NAME -->` and `<!-- /NAME -->`. */
export function writeDocs({ tables, storms, ...run }) {
  const parts = [
    ["conditions", conditions(run)],
    ["curves", storms.map(stormSection).join("\n\n")],
    ...tables.map((table) => [table.name, markdownTable(table)]),
  ];
  let page = readFileSync(new URL("validation.md", DOCS), "utf8");
  for (const [name, text] of parts) {
    const part = new RegExp(`<!-- ${name} -->.*<!-- /${name} -->`, "s");
    if (!part.test(page)) throw new Error(`docs/validation.md has lost its <!-- ${name} --> marks`);
    page = page.replace(part, () => `<!-- ${name} -->\n${text}\n<!-- /${name} -->`);
  }
  mkdirSync(new URL(FIGURES, DOCS), { recursive: true });
  for (const check of storms) write(`${FIGURES}${check.storm.id}.svg`, stormFigure(check));
  write("validation.md", page);
}
