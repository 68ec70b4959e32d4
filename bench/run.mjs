// Usage: npm run bench -- [headline] [features] [commands] [--only TEXT] [--write]
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { commands } from "./commands.mjs";
import { features } from "./features.mjs";
import { headline } from "./headline.mjs";
import { beside } from "./measure.mjs";

const machine = () =>
  `${cpus().length} cores of ${cpus()[0].model}, ${process.platform}, Node ${process.versions.node}.`;
const SECTIONS = { machine, headline, features, commands };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string", default: "" }, write: { type: "boolean" } },
});
const unknown = positionals.find((name) => !(name in SECTIONS));
if (unknown) throw new Error(`unknown section ${unknown}; choose from ${Object.keys(SECTIONS).join(", ")}`);

const folder = mkdtempSync(join(tmpdir(), "retrystorm-bench-"));
let files = 0;
function writeInput(text, extension) {
  const file = join(folder, `input-${files++}.${extension}`);
  writeFileSync(file, text);
  return file;
}
const context = {
  folder,
  writeInput,
  writeScenario: (scenario) => writeInput(JSON.stringify({ version: 1, ...scenario }), "json"),
  wanted: (name) => new RegExp(values.only).test(name),
};

try {
  for (const [name, measure] of Object.entries(SECTIONS)) {
    if (name !== "machine" && positionals.length > 0 && !positionals.includes(name)) continue;
    const text = measure(context);
    console.log(`${text}\n`);
    if (!values.write) continue;
    const page = beside("../docs/performance.md");
    const section = new RegExp(`(<!-- ${name} -->\n)[^]*?(<!-- end -->)`);
    writeFileSync(
      page,
      readFileSync(page, "utf8").replace(section, (_, open, close) => `${open}${text}\n${close}`),
    );
  }
} finally {
  rmSync(folder, { recursive: true });
}
