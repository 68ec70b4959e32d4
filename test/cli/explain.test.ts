import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, tempDir } from "../support/cli.js";

function scenarioFile(scenario) {
  const cwd = tempDir({ "s.json": JSON.stringify({ version: 1, duration: "2s", ...scenario }, null, 1) });
  return { cwd };
}

test("explain --json gives the worst case of nine calls, for a variant too", () => {
  const worst = (...more) =>
    JSON.parse(cli(["explain", "nine-calls", "--json", ...more]).stdout).metrics[
      "services.catalogue.worstCaseAmplification"
    ];
  expect([worst(), worst("--variant", "one-owner")]).toEqual([9, 3]);
});

test("explain says in words what has no bound", () => {
  const { status, stdout } = cli(["explain", "payment-outage", "--variant", "full-jitter"]);
  expect(status).toBe(0);
  expect(stdout).toContain("Nothing bounds the attempts at payments");
  expect(stdout).not.toMatch(/Infinity|NaN|null|undefined/);
});

test("a bad --sla is refused", () => {
  const { status, stdout, stderr } = cli(["explain", "nine-calls", "--sla", "800"]);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toContain("800 needs a unit");
});

test("200 services with 2^99 ways through them are each drawn once", () => {
  const retry = { attempts: 2 };
  const callsTo = (level) =>
    level === 100 ? {} : { [`a${level}`]: { retry, probability: 0.5 }, [`b${level}`]: { retry, probability: 0.5 } };
  const services = Object.fromEntries(
    Array.from({ length: 200 }, (_, i) => [
      `${"ab"[i % 2]}${i >> 1}`,
      { workers: 1, latency: "1ms", calls: callsTo((i >> 1) + 1) },
    ]),
  );
  const where = scenarioFile({
    clients: { app: { traffic: { kind: "burst", count: 1 }, calls: callsTo(0) } },
    services,
  });
  const { stdout } = cli(["explain", "s.json"], where);
  expect(stdout.match(/ service {4}instances/g)).toHaveLength(200);
  expect(stdout.match(/ policy {5}route/g)).toHaveLength(398);
  expect(Math.max(...stdout.split("\n").map((line) => line.length))).toBeLessThanOrEqual(80);
  const { metrics } = JSON.parse(cli(["explain", "s.json", "--json"], where).stdout);
  expect(metrics["services.a99.worstCaseAmplification"]).toBe(2 ** 100);
});

test("names stay text in the explanation, the stories and the Chrome trace", () => {
  const name = "x\u001b[2J\u009b\u202e\n";
  const policy = { retry: { attempts: 3 } };
  const where = scenarioFile({
    name,
    clients: {
      [name]: { traffic: { kind: "burst", count: 1 }, calls: { [name]: { ...policy, via: { [name]: policy } } } },
    },
    services: { [name]: { workers: 1, latency: "1ms", errorRate: 1 } },
  });
  const outputs = [
    cli(["explain", "s.json"], where),
    cli(["run", "s.json", "--trace", "--trace-file", "t.json"], where),
  ];
  const { traceEvents } = JSON.parse(readFileSync(join(where.cwd, "t.json"), "utf8"));
  const labels = traceEvents.map(({ ph, name, args }) => (ph === "M" ? args.name : name)).join("\n");
  for (const text of [...outputs.map(({ stdout }) => stdout), labels]) {
    expect(text).toContain("x\\u001b[2J");
    expect(text.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  }
});

test("--trace leaves the JSON as it was, and tells its stories on stderr", () => {
  const args = ["run", "nine-calls", "--json", "--seeds", "1", "--seed", "7"];
  const traced = cli([...args, "--trace"]);
  expect(traced.stdout).toBe(cli(args).stdout);
  expect(traced.stderr).toMatch(/trace · seed 7.*with 12 attempts/s);
});

test("a --trace-file that cannot be written is refused before the run", () => {
  const cwd = tempDir();
  const { status, stdout } = cli(["run", "nine-calls", "--trace-file", "missing/t.json"], { cwd });
  expect([status, stdout, readdirSync(cwd)]).toEqual([2, "", []]);
});
