import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { METRIC_CATALOGUE } from "../src/metrics/catalogue.js";
import { runOnce } from "../src/model/simulation.js";
import { jsonSchema } from "../src/scenario/json-schema.js";
import { parseScenario } from "../src/scenario/load.js";
import { cli, tempDir } from "./support/cli.js";

const FILES = ["README.md", ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []))];
const PAGES = FILES.map((file) => {
  const text = readFileSync(file, "utf8");
  const blocks = [...text.matchAll(/^```(\w*)\n(.*?)^```/gms)].map(([, language, body]) => ({ language, body }));
  return { file, text, blocks };
});
const page = (file) => PAGES.find((each) => each.file === file);
const isScenario = ({ language, body }) => language === "yaml" && body.startsWith("version: 1");

/** The arguments of each `retrystorm` command in a block, split as a shell would. */
function commandsIn({ language, body }) {
  if (language !== "sh") return [];
  const lines = body.replaceAll("\\\n", " ").match(/(?<=^(?:npx )?retrystorm ).*/gm) ?? [];
  return lines.map((line) =>
    [...line.replace(/ [#>] .*/, "").matchAll(/'([^']*)'|\S+/g)].map(([word, quoted]) => quoted ?? word),
  );
}

describe.each(PAGES)("$file", ({ file, text, blocks }) => {
  test("its scenarios run without a warning, and its other YAML parses", () => {
    for (const block of blocks.filter(({ language }) => language === "yaml")) {
      expect(() => parse(block.body)).not.toThrow();
      if (isScenario(block)) expect(runOnce(parseScenario(block.body).scenario, { seed: 1 }).warnings).toEqual([]);
    }
  });

  test("its links lead somewhere", () => {
    const targets = [...text.matchAll(/\]\((?!https?:)([^)#]+)[^)]*\)/g)].map(([, target]) => target);
    expect(targets.filter((target) => !existsSync(join(dirname(file), target)))).toEqual([]);
  });

  test("its commands use options that exist", () => {
    for (const [name, commands] of Object.entries(groupByFirstWord(blocks.flatMap(commandsIn)))) {
      const options = cli([name, "--help"]).stdout.match(/--[\w-]+/g);
      expect(commands.flat().filter((word) => word.startsWith("--") && !options.includes(word))).toEqual([]);
    }
  });
});

function groupByFirstWord(commands) {
  const groups = {};
  for (const [name, ...rest] of commands) groups[name] = [...(groups[name] ?? []), rest];
  return groups;
}

test("the guide works from top to bottom, and says what the commands say", () => {
  const cwd = tempDir();
  const outputs = [];
  for (const block of page("docs/guide.md").blocks) {
    if (isScenario(block)) writeFileSync(join(cwd, "checkout.yaml"), block.body);
    for (const args of commandsIn(block)) {
      const { status, stdout, stderr } = cli(args, { cwd, env: { COLUMNS: "120" } });
      expect([args, status, stderr]).toEqual([args, 0, ""]);
      outputs.push(stdout);
    }
  }
  expect(outputs).toEqual(
    [
      /Did not recover/,
      /1,259\/s.*420\/s/,
      /rises from 4\d\d\/s to 4\d\d\/s/,
      /jitter full +0\/10/,
      /budget +10\/10/,
      /pass/i,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test("the README shows what its commands print", () => {
  const { blocks } = page("README.md");
  const printed = [
    ["run", "payment-outage"],
    ["compare", "payment-outage"],
  ]
    .map((args) => cli(args).stdout)
    .join("");
  const shown = blocks.filter(({ language }) => language === "text").flatMap(({ body }) => body.split("\n"));
  expect(shown.length).toBeGreaterThan(10);
  expect(shown.filter((line) => !printed.includes(line))).toEqual([]);
  const cwd = tempDir({ "example.yaml": blocks.find(isScenario).body });
  expect(cli(["check", "example.yaml"], { cwd }).status).toBe(0);
});

test("every key and kind of the format is in the docs, as code", () => {
  const names = new Set();
  JSON.stringify(jsonSchema(), (key, value) => {
    if (key === "properties") for (const name of Object.keys(value)) names.add(name);
    if (key === "const" || key === "enum") for (const word of [value].flat()) names.add(String(word));
    return value;
  });
  const code = PAGES.flatMap(({ text }) => text.match(/```.*?```|`[^`\n]+`/gs)).join(" ");
  const words = new Set(code.split(/[^\w$-]+/));
  expect(names.size).toBeGreaterThan(200);
  expect([...names].filter((name) => !words.has(name))).toEqual([]);
});

test("every metric is in the docs", () => {
  const { text } = page("docs/metrics.md");
  expect([...METRIC_CATALOGUE].filter(([name, { meaning }]) => !text.includes(`| \`${name}\` | ${meaning} |`))).toEqual(
    [],
  );
});
