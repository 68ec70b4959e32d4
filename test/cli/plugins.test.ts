import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { check, parseScenario } from "../../src/index.js";
import { cli, tempDir } from "../support/cli.js";

const page = readFileSync("docs/plugins.md", "utf8");
const [module, scenario] = ["js", "yaml"].map((language) => page.split(`\`\`\`${language}\n`)[1].split("```")[0]);
const CHECK = ["check", "outage.yaml", "--plugin", "strategies.mjs", "--json", "--jobs"];

test("the documented plug-in meets its expectations as an object, even when threads are asked for", async () => {
  const { default: plugin } = await import(join(tempDir({ "strategies.mjs": module }), "strategies.mjs"));
  const { passed, cases } = await check(parseScenario(scenario, { plugins: [plugin] }), { jobs: 2 });
  expect([passed, cases.length]).toEqual([true, 2]);
});

test("as a file it gives the same bytes on workers", () => {
  const telling = `${module}\nif (!(await import("node:worker_threads")).isMainThread) console.error("on a worker");`;
  const cwd = tempDir({ "strategies.mjs": telling, "outage.yaml": scenario });
  const [alone, shared] = ["1", "2"].map((jobs) => cli([...CHECK, jobs], { cwd }));
  expect(alone).toMatchObject({ status: 0, stderr: "" });
  expect(shared).toEqual({ ...alone, stderr: "on a worker\n" });
});

test.each([
  ["return wait;", "throw new Error('no wait');", "no wait"],
  ["return wait;", "return -1;", "-1"],
  ["spentNow(slot) < retries", "slot.missing.key", "Cannot read"],
])("with %j turned into %j it is the user's error", (sound, broken, message) => {
  const cwd = tempDir({ "strategies.mjs": module.replace(sound, broken), "outage.yaml": scenario });
  const { status, stderr } = cli([...CHECK, "2"], { cwd });
  expect(status).toBe(2);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});
