import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { check } from "../../src/run/check.js";
import { bundledScenarios } from "../../src/scenario/bundled.js";
import { judgeSeeds } from "../../src/scenario/expectation.js";
import { loadScenario } from "../../src/scenario/load.js";

const names = bundledScenarios().map(({ name }) => name);

it("lists exactly the bundled scenarios, with their variants, in the docs", () => {
  const page = readFileSync(new URL("../../docs/scenarios.md", import.meta.url), "utf8");
  const rows = [...page.matchAll(/^\| \[([\w-]+)\]\(\.\.\/scenarios\/\1\.yaml\) \|.*\| (`.*`) \|$/gm)];
  const listed = Object.fromEntries(rows.map(([, name, variants]) => [name, variants.replaceAll("`", "").split(", ")]));
  expect(names).toContain("payment-outage");
  expect(listed).toEqual(Object.fromEntries(names.map((name) => [name, loadScenario(name).variantNames])));
});

describe.each(names)("%s", (name) => {
  const loaded = loadScenario(name);

  it("is named after its file, describes itself, and gives each variant expectations of its own", () => {
    const written = parse(loaded.text);
    expect(written.name).toBe(name);
    expect(written.description).toMatch(/\w.*\.\s*$/s);
    expect(loaded.variantNames).not.toEqual([]);
    for (const part of [written, ...Object.values(written.variants)]) expect(part.expect.length).toBeGreaterThan(0);
  });

  it("passes check with no warning, on expectations that tell its variants apart", async () => {
    const { cases } = await check([loaded], { seeds: loaded.scenario.seeds ?? 3, jobs: 1 });
    expect(cases).toHaveLength(1 + loaded.variantNames.length);
    const broken = cases.flatMap(({ label, expectations }) =>
      expectations.filter(({ holds }) => !holds).map(({ text }) => `${label}: ${text}`),
    );
    expect(broken).toEqual([]);
    expect(cases.flatMap(({ warnings }) => warnings)).toEqual([]);

    // Expectations that every variant meets would still hold if the mechanism broke.
    for (const { variant, expectations } of loaded.everyVariant()) {
      const meetsThem = ({ runs }) => expectations.every((expectation) => judgeSeeds(expectation, runs).holds);
      expect(cases.every(meetsThem), `${variant ?? "the base"} expects nothing particular`).toBe(false);
    }
  });
});
