import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { resultOf } from "../../scripts/results.mjs";
import { bundledScenarios } from "../../src/scenario/bundled.js";

const results = new URL("../../results/", import.meta.url);
const names = bundledScenarios().map(({ name }) => name);

it("has a result for each bundled scenario, and no other", () => {
  const files = readdirSync(results).filter((file) => file.endsWith(".txt"));
  expect(files.sort()).toEqual(names.map((name) => `${name}.txt`).sort());
});

it.each(names)("results/%s.txt is what the command prints now", (name) => {
  // Git may check text out with CRLF.
  const stored = readFileSync(new URL(`${name}.txt`, results), "utf8").replaceAll("\r\n", "\n");
  expect(stored, "stale: run npm run results, and read the diff").toBe(resultOf(name));
});
