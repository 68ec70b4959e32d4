// Installs the package outside the checkout, from a tarball and from a git URL, and uses it as its users would.
// The git URL gives the last commit.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "retrystorm-package-"));
const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, encoding: "utf8", maxBuffer: 1 << 28, stdio: ["ignore", "pipe", "inherit"] });
const tool = (name) => join(root, "node_modules", ".bin", name);

const SPY = `import { writeFileSync } from "node:fs";
import { isMainThread } from "node:worker_threads";
import { defineJitter } from "retrystorm";

if (!isMainThread) writeFileSync("worker-was-here", "");
export default { jitters: [defineJitter({ kind: "same", create: (_, { backoff }) => backoff })] };
`;

const CONSUMER = `import { check, defineBackoff, InputError, loadScenario, simulate } from "retrystorm";

const steps = defineBackoff({
  kind: "steps",
  options: (f) => ({ base: f.required(f.duration, "The first wait.") }),
  create: ({ base }) => (retry) => base * retry.number,
});
const scenario = loadScenario("payment-outage", { variant: "no-retry", plugins: [{ backoffs: [steps] }] });
const downtime: number | null = (await simulate(scenario)).metrics["services.payments.downtime"];
const passed: boolean = (await check(scenario, { seeds: 1 })).passed;
try {
  // @ts-expect-error: the declarations must be real types, not any
  await simulate(scenario, { seeds: "many" });
} catch (error) {
  console.log(JSON.stringify({ downtime, passed, refused: error instanceof InputError }));
}
`;

function tryOut(name, source) {
  const project = join(scratch, name);
  mkdirSync(project);
  const files = { "package.json": '{ "private": true, "type": "module" }', "spy.mjs": SPY, "consumer.ts": CONSUMER };
  for (const [file, text] of Object.entries(files)) writeFileSync(join(project, file), text);
  run(project, "npm", "install", "--no-audit", "--no-fund", "--loglevel=error", source);
  const retrystorm = (...args) => run(project, join(project, "node_modules", ".bin", "retrystorm"), ...args);

  assert.match(retrystorm("run", "payment-outage"), /Users were down for 1[6-9]\d s/);

  const compare = ["compare", "payment-outage", "--seeds", "2", "--plugin", "spy.mjs", "--json", "--jobs"];
  const alone = retrystorm(...compare, "1");
  assert(!readdirSync(project).includes("worker-was-here"), "--jobs 1 started a worker");
  assert(retrystorm(...compare, "2") === alone, "workers changed the result");
  assert(readdirSync(project).includes("worker-was-here"), "--jobs 2 started no worker");

  run(project, tool("tsc"), "consumer.ts", "--strict", "--module", "nodenext", "--target", "es2023");
  const { downtime, ...rest } = JSON.parse(run(project, process.execPath, "consumer.js"));
  assert(Math.abs(downtime - 45) < 1, `a provider that needs 45 s was down for ${downtime} s`);
  assert.deepEqual(rest, { passed: true, refused: true });
  console.log(`ok  installed from ${name}`);
}

try {
  run(root, "npm", "pack", "--loglevel=error", "--pack-destination", scratch);
  const tarball = join(scratch, readdirSync(scratch)[0]);
  execFileSync(tool("publint"), ["--strict", tarball], { stdio: "inherit" });
  tryOut("tarball", tarball);
  const commit = run(root, "git", "rev-parse", "HEAD").trim();
  tryOut("git", `git+${pathToFileURL(root).href}#${commit}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
