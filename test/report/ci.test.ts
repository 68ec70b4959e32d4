import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import {
  type CheckResult,
  check,
  githubAnnotations,
  junitReport,
  markdownReport,
  parseScenario,
} from "../../src/index.js";
import { cli, tempDir } from "../support/cli.js";
import { AWKWARD, awkwardScenario, TIPPY } from "./page-scenarios.js";

const FAILING_LINE = TIPPY.split("\n").indexOf("  - recovered == 1") + 1;
let result: CheckResult;

beforeAll(async () => {
  result = await check(parseScenario(TIPPY, { file: "tippy.yaml" }), { seeds: 2, jobs: 1 });
});

function relabelled(label: string): CheckResult {
  return { ...result, cases: result.cases.map((each) => ({ ...each, label })) };
}

function runCheck(files: Record<string, string>, args: string[], env = {}) {
  const cwd = tempDir(files);
  const outputs = ["--junit", "j.xml", "--markdown", "m.md", "--annotations"];
  const run = cli(["check", ...args, "--seeds", "2", ...outputs], { cwd, env: { GITHUB_WORKSPACE: cwd, ...env } });
  const read = (file: string) => readFileSync(join(cwd, file), "utf8");
  return { ...run, junit: read("j.xml"), markdown: read("m.md"), annotations: run.stdout.match(/^\s*::.*/gm) ?? [] };
}

/** As CommonMark reads fenced blocks and code spans. */
function outsideCode(markdown: string) {
  return markdown.replace(/^ *(`{3,})sh\n.*\n *\1$/gm, "").replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "CODE");
}

test("a failure reaches all three reports with its line and its replay command", () => {
  const { status, junit, markdown, annotations } = runCheck({ "s.yaml": TIPPY }, ["s.yaml"]);
  expect(status).toBe(1);
  expect(junit).toContain('<testsuites name="retrystorm check" tests="4" failures="1" errors="0">');
  expect(junit).toContain(
    `name="recovered == 1" file="s.yaml" line="${FAILING_LINE}">\n      <failure message="0 in seed 1`,
  );
  expect(markdown).toContain(`\`s.yaml:${FAILING_LINE}:5\``);
  expect(annotations).toHaveLength(1);
  expect(annotations[0]).toMatch(`::error file=s.yaml,line=${FAILING_LINE},col=5,title=retrystorm%3A recovered == 1::`);
  for (const report of [junit, markdown, annotations[0]]) expect(report).toContain("retrystorm run s.yaml --seed 1");
});

test("a check that passes has no failure and no annotation", () => {
  const { status, junit, markdown, annotations } = runCheck({ "s.yaml": TIPPY }, [
    "s.yaml",
    "--variant",
    "one-attempt",
  ]);
  expect([status, annotations]).toEqual([0, []]);
  expect(junit).toContain('tests="2" failures="0" errors="0"');
  expect(markdown).toMatch(/^### ✅/);
});

test("a limit reached is an error in all three", () => {
  const { status, junit, markdown, annotations } = runCheck({ "s.yaml": `${TIPPY}limits: { inFlight: 150 }\n` }, [
    "s.yaml",
  ]);
  expect(status).toBe(2);
  expect(junit).toContain('tests="3" failures="0" errors="1"');
  for (const report of [junit, markdown, annotations[0]]) expect(report).toContain("limits.inFlight");
});

test("a regression against the baseline fails all three, though every expectation holds", () => {
  const cwd = tempDir({ "s.yaml": TIPPY });
  const chosen = ["s.yaml", "--variant", "one-attempt"];
  expect(cli(["check", ...chosen, "--seeds", "2", "--save-baseline", "b.json"], { cwd }).status).toBe(0);
  const files = { "s.yaml": TIPPY, "b.json": readFileSync(join(cwd, "b.json"), "utf8") };
  expect(runCheck(files, [...chosen, "--baseline", "b.json"]).junit).toContain('tests="3" failures="0"');
  const slower = { ...files, "s.yaml": TIPPY.replace("for: 5s", "for: 20s") };
  const { status, junit, markdown, annotations } = runCheck(slower, [...chosen, "--baseline", "b.json"]);
  expect(status).toBe(1);
  expect(junit).toContain('tests="3" failures="1"');
  expect(annotations[0]).toMatch(/^::error file=s\.yaml,line=1,/);
  for (const report of [junit, markdown, annotations[0]]) expect(report).toContain("effectiveDowntime went from");
});

test("the merged shards of a check give the same reports as one machine", () => {
  const cwd = tempDir({ "s.yaml": TIPPY });
  for (const k of [1, 2]) {
    const options = { cwd, env: { GITHUB_ACTIONS: "true" } };
    writeFileSync(
      join(cwd, `${k}.json`),
      cli(["check", "s.yaml", "--seeds", "2", "--shard", `${k}/2`], options).stdout,
    );
  }
  cli(["merge", "1.json", "2.json", "--junit", "j.xml", "--markdown", "m.md", "--html", "h.html"], { cwd });
  const whole = runCheck({ "s.yaml": TIPPY }, ["s.yaml"]);
  const [junit, markdown, page] = ["j.xml", "m.md", "h.html"].map((file) => readFileSync(join(cwd, file), "utf8"));
  expect([junit, markdown]).toEqual([whole.junit, whole.markdown]);
  expect(page).toContain("retrystorm run s.yaml --seed 1");
});

test("a check that judged nothing is not green", () => {
  const empty = { ...result, passed: false, cases: [] };
  expect(junitReport(empty)).toContain('failures="1"');
  expect(githubAnnotations(empty)).toMatch(/^::error title=/);
});

test("under GitHub Actions annotations come unasked, name the file from the checkout's root and leave --json whole", () => {
  const root = tempDir();
  mkdirSync(join(root, "a,b"));
  writeFileSync(join(root, "a,b", "s.yaml"), TIPPY);
  const options = { cwd: join(root, "a,b"), env: { GITHUB_ACTIONS: "true", GITHUB_WORKSPACE: root } };
  const { stdout, stderr } = cli(["check", "s.yaml", "--seeds", "1", "--json"], options);
  expect(JSON.parse(stdout).passed).toBe(false);
  expect(stderr).toMatch(/^::error file=a%2Cb\/s\.yaml,line=/m);
  expect(cli(["check", "s.yaml", "--seeds", "1"], { cwd: options.cwd }).stdout).not.toContain("::error");
});

test("awkward names start no workflow command, and variants that fail on one line share an annotation", () => {
  const files = { "s.yaml": awkwardScenario(`::error::x ##[error] ${AWKWARD}`) };
  const { annotations, stdout, junit, markdown } = runCheck(files, ["s.yaml"], { GITHUB_ACTIONS: "true" });
  expect(annotations).toHaveLength(1);
  expect(annotations[0].match(/Replay: /g)).toHaveLength(2);
  expect(annotations[0]).toContain("5%250A");
  expect(stdout.replace(annotations[0], "")).not.toContain("##[");
  expect(junit).not.toContain("<img");
  expect(outsideCode(markdown)).not.toMatch(/@|<img|#1|::/);
});

test("no label changes the shape of any report", () => {
  const pieces = fc.constantFrom(
    "`",
    "```",
    "|",
    "\\",
    "\n",
    "\r",
    "@a",
    "<b>",
    '"',
    "&",
    "::",
    "%",
    " ",
    "\u0000",
    "\ud800",
    "\uffff",
  );
  const shapeOf = (label: string) => ({
    markdown: outsideCode(markdownReport(relabelled(label))),
    cells: markdownReport(relabelled(label))
      .split("<details>")[1]
      .match(/(?<!\\)\|/g)?.length,
    xml: junitReport(relabelled(label)).replace(
      /name="(?:[^"<&\p{Cc}\p{Cs}\uffff]|&(?:amp|lt|gt|quot|#39);)*"/gu,
      "NAME",
    ),
    commands: githubAnnotations(relabelled(label)).split(/[\r\n]/).length,
  });
  const plain = shapeOf("plain");
  fc.assert(
    fc.property(fc.string({ unit: fc.oneof(pieces, fc.string({ unit: "binary", maxLength: 2 })) }), (label) => {
      expect(shapeOf(label)).toEqual(plain);
    }),
    { seed: 1 },
  );
});

test("Markdown for thousands of cases fits a comment, failures first, and says what it left out", () => {
  const cases = Array.from({ length: 3000 }, (_, n) => ({
    ...result.cases[n < 2990 ? 1 : 0],
    label: `${"障害".repeat(20)} ${n}`,
  }));
  const markdown = markdownReport({ ...result, cases });
  expect(Buffer.byteLength(markdown)).toBeLessThan(65_536);
  expect(markdown.match(/^- ❌/gm)).toHaveLength(10);
  const shown = markdown.match(/^\| `/gm)?.length;
  expect(shown + Number(markdown.match(/and ([\d,]+) more, left out/)?.[1].replace(",", ""))).toBe(5990);
});
