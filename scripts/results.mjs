// Regenerates results/: what the command prints for each bundled scenario.
import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
// Nothing is inherited, since variables such as FORCE_COLOR and GITHUB_ACTIONS change the output.
const options = { cwd: root, env: { COLUMNS: "120" }, encoding: "utf8" };

function transcript(...args) {
  return `$ retrystorm ${args.join(" ")}\n\n${execFileSync(process.execPath, ["dist/cli.cjs", ...args], options)}`;
}

/** The text of results/NAME.txt, from the command as it is built in dist/. */
export function resultOf(name) {
  // A chart for each variant would triple the file's length.
  const [comparison] = transcript("compare", name).split(/\n^.*on one scale.*$/m);
  return `${transcript("run", name)}\n${comparison}`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  execFileSync(process.execPath, ["scripts/build.mjs", "--no-types"], { cwd: root, stdio: "inherit" });
  for (const file of readdirSync(`${root}scenarios`).filter((each) => each.endsWith(".yaml"))) {
    const name = basename(file, ".yaml");
    writeFileSync(`${root}results/${name}.txt`, resultOf(name));
    console.log(`results/${name}.txt`);
  }
}
