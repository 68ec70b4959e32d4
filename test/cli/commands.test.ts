import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { parse as parseCsv } from "csv-parse/sync";
import { expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { CLI, cli, tempDir } from "../support/cli.js";
import { FLAKY, OUTAGE } from "../support/small-scenarios.js";

test("the first screen tells the payment outage in 80 columns, with no colour in a pipe", () => {
  const { status, stdout, stderr } = cli(["run", "payment-outage"], { env: { CI: "true", TERM: "xterm-256color" } });
  expect([status, stderr]).toEqual([0, ""]);
  expect(stdout).toMatch(/Recovered at 1\d\d s\. Users were down for 1\d\d s \(about 3 minutes\)/);
  expect(stdout).toMatch(/They caused 1\d\d s of the downtime/);
  expect(stdout).toContain("(45 s without retries)");
  expect(stdout).not.toContain("\u001b");
  expect(Math.max(...stdout.split("\n").map((line) => line.length))).toBeLessThanOrEqual(80);
});

test("--json is the same bytes at any --jobs, with no control run", () => {
  const cwd = tempDir({ "flaky.yaml": FLAKY });
  const [one, three] = ["1", "3"].map((jobs) =>
    cli(["run", "flaky.yaml", "--json", "--seeds", "6", "--jobs", jobs], { cwd }),
  );
  expect(three).toEqual(one);
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  expect(JSON.parse(one.stdout)).toMatchObject({
    format: "retrystorm/run",
    formatVersion: 1,
    release: version,
    control: null,
  });
});

test("--csv holds the series, which add up to the metrics", () => {
  const cwd = tempDir({ "outage.yaml": OUTAGE.replace("name: outage", "name: =1+1") });
  const { metrics } = JSON.parse(cli(["run", "outage.yaml", "--json", "--csv", "out.csv"], { cwd }).stdout);
  const rows = parseCsv(readFileSync(join(cwd, "out.csv")), { columns: true });
  expect(rows).toHaveLength(40);
  expect(rows[15]).toMatchObject({ scenario: "'=1+1", seconds: "15", "services.server.retries": "200" });
  expect(rows.reduce((total, row) => total + Number(row.goodput), 0)).toBe(metrics.succeeded);
});

test("compare takes jitters and a budget from the command line", () => {
  const cwd = tempDir({ "flaky.yaml": FLAKY });
  const args = [
    "compare",
    "flaky.yaml",
    "--jitter",
    "none, full",
    "--budget",
    "{kind: tokens, size: 5}",
    "--seeds",
    "2",
  ];
  const { status, stdout } = cli(args, { cwd });
  expect(status).toBe(0);
  for (const label of ["base", "jitter none", "jitter full", "budget"])
    expect(stdout).toMatch(new RegExp(`^(│ )?${label}  `, "m"));
  expect(stdout).toContain("size: 5");
});

test("a failed check exits 1, and a shell can run its replay command to get the same value", () => {
  const cwd = tempDir({ "it's flaky.yaml": `${FLAKY}seeds: 4\nexpect: ["attempts < 10"]\n` });
  const { status, stdout } = cli(["check", "it's flaky.yaml", "--set", "services.*.errorRate=30 %"], { cwd });
  expect(status).toBe(1);
  expect(stdout).toContain("it's flaky.yaml:13:");
  const replay = /replay {2}retrystorm (.*)/.exec(stdout)[1];
  const replayed = execFileSync("sh", ["-c", `"$0" "$1" ${replay} --json`, process.execPath, CLI], { cwd });
  expect(JSON.parse(replayed).metrics.attempts).toBe(Number(/actual {2}([\d,]+)/.exec(stdout)[1].replace(",", "")));
});

test("check searches folders, passes over other data, and never over a broken scenario", () => {
  const cwd = tempDir({ "envoy.yaml": "static_resources: {}\n" });
  expect(cli(["check", "."], { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining("no scenario") });
  mkdirSync(join(cwd, "deep"));
  writeFileSync(join(cwd, "deep", "a.yml"), `${FLAKY}expect: ["attempts > 10"]\n`);
  expect(cli(["check", "."], { cwd })).toMatchObject({ status: 0, stderr: expect.stringContaining("envoy.yaml") });
  expect(cli(["check", ".", "--set", "limits.inFlight=1"], { cwd }).status).toBe(2);
  writeFileSync(join(cwd, "b.yaml"), "version: [1\n");
  expect(cli(["check", "."], { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining("b.yaml:") });
});

test.each([
  [["rum"], "Did you mean run?"],
  [["checkout.yaml"], "retrystorm run FILE"],
  [["compare", "payment-outage", "--jitter", "ful"], "error: --jitter: "],
  [["run"], "missing required argument"],
  [["run", "payment-outag"], 'Did you mean "payment-outage"?'],
  [["run", "payment-outage", "--seeds", "0"], "--seeds: must be at least 1"],
  [["run", "payment-outage", "--jobs", "two"], '--jobs: "two" is not a number'],
  [["run", "missing.yaml", "--watch"], "no such file"],
  [["compare", "payment-outage", "--budget", "{kind: "], "--budget"],
  [["list", "preset"], 'Did you mean "presets"?'],
])("%j is bad input", (args, message) => {
  const { status, stdout, stderr } = cli(args);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("help has examples", () => {
  expect(cli(["run", "--help"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("retrystorm run payment-outage"),
  });
});

test("init writes a scenario that passes its own check and the schema, and never overwrites", () => {
  const cwd = tempDir({ "mine.yaml": "mine" });
  expect(cli(["init"], { cwd }).status).toBe(0);
  expect(cli(["check", "scenario.yaml"], { cwd })).toMatchObject({ status: 0, stderr: "" });
  const valid = new Ajv({ strict: false, validateFormats: false }).compile(JSON.parse(cli(["schema"]).stdout));
  const starter = parseYaml(readFileSync(join(cwd, "scenario.yaml"), "utf8"));
  expect([valid(starter), valid({ ...starter, durations: "1s" })]).toEqual([true, false]);
  expect(cli(["init", "mine.yaml"], { cwd }).status).toBe(2);
  expect(readFileSync(join(cwd, "mine.yaml"), "utf8")).toBe("mine");
});

test("list names what a scenario or a command can use", () => {
  const { stdout } = cli(["list"]);
  for (const name of ["payment-outage", "envoy", "decorrelated", "lambda"]) expect(stdout).toContain(name);
  const { presets } = JSON.parse(cli(["list", "presets", "--json"]).stdout);
  expect(presets[0].details).toHaveProperty("retry.attempts");
});

test("a scenario's name cannot give GitHub Actions a command", () => {
  const cwd = tempDir({ "a.yaml": `${FLAKY.replace("flaky", '"::error::x ##[group]"')}expect: ["attempts > 1"]\n` });
  const { stdout } = cli(["check", "a.yaml", "--seeds", "1"], { cwd, env: { GITHUB_ACTIONS: "true" } });
  expect(stdout).toContain("error::x");
  expect(stdout).not.toMatch(/^::|##\[/m);
});

test("a name cannot steer a terminal or a spreadsheet from JSON or CSV", () => {
  const name = "\t=1+1\u001b[2J\u009b2J\u202e";
  const cwd = tempDir({ "a.yaml": FLAKY.replace("name: flaky", `name: ${JSON.stringify(name)}`) });
  const { stdout } = cli(["run", "a.yaml", "--json", "--csv", "a.csv"], { cwd });
  const csv = readFileSync(join(cwd, "a.csv"), "utf8");
  expect(JSON.parse(stdout).scenario.name).toBe(name);
  expect((stdout + csv).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  expect(csv.split("\n")[1]).toMatch(/^'=1\+1/);
});
