import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { check, checkShard, merge, sweep, sweepShard } from "../../src/index.js";
import { CLI, cli, tempDir } from "../support/cli.js";
import { FLAKY, flaky, OUTAGE, outage } from "../support/small-scenarios.js";
import { ATTEMPTS } from "./support.js";

/** Through JSON, as between machines, and in reverse order. */
async function shardsOf(count: number, run) {
  const shards = [];
  for (let index = count; index >= 1; index--) shards.push(JSON.parse(JSON.stringify(await run(`${index}/${count}`))));
  return shards;
}

test("any number of shards merge into the bytes of one machine", async () => {
  const scenario = flaky({ duration: "3s" });
  const property = fc.asyncProperty(
    fc.integer({ min: 1, max: 14 }),
    fc.integer({ min: 1, max: 4 }),
    fc.boolean(),
    async (count, seeds, sensitivity) => {
      const options = {
        seeds,
        sensitivity,
        vary: sensitivity ? [] : [`${ATTEMPTS}=1..3`],
        goals: ["successRate > 70%"],
      };
      const merged = merge(await shardsOf(count, (part) => sweepShard(scenario, part, options)));
      expect(JSON.stringify(merged)).toBe(JSON.stringify(await sweep(scenario, options)));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 15 });
});

test("so does a check with failures, warnings, variants and a limit", async () => {
  const scenarios = [
    flaky({}, "expect: [successRate > 87.5% in 90% of seeds]\nvariants:\n  tight: { limits.events: 5000 }\n"),
    outage({ "faults.1": { kind: "outage", target: "server", at: "1h" } }, "seeds: 3\nexpect: [recovered == 1]\n"),
  ];
  const whole = await check(scenarios);
  expect(whole.cases.map(({ passed, refusal, warnings }) => [passed, refusal !== null, warnings.length])).toEqual([
    [false, false, 0],
    [false, true, 0],
    [true, false, 1],
  ]);
  expect(JSON.stringify(merge(await shardsOf(4, (part) => checkShard(scenarios, part))))).toBe(JSON.stringify(whole));
});

test("missing, repeated and mismatched shards are refused", async () => {
  const options = { vary: [`${ATTEMPTS}=1,2`], seeds: 2 };
  const [two, one] = await shardsOf(2, (part) => sweepShard(flaky(), part, options));
  expect(() => merge([])).toThrow(/no shard/);
  expect(() => merge([one])).toThrow(/shard 2\/2 is missing/);
  expect(() => merge([one, two, one])).toThrow(/shard 1\/2 is repeated/);
  expect(() => merge([one, { ...two, release: "0.0.1" }])).toThrow(/release 0.0.1/);
  const strangers = [
    await sweepShard(flaky(), "2/3", options),
    await sweepShard(flaky(), "2/2", { ...options, seed: 5 }),
    await sweepShard(flaky(), "2/2", { ...options, vary: [`${ATTEMPTS}=1,3`] }),
    await sweepShard(flaky({ "services.server.latency": "11ms" }), "2/2", options),
    await checkShard(flaky(), "2/2", { seeds: 2 }),
  ];
  for (const stranger of strangers) expect(() => merge([one, stranger])).toThrow(/does not belong/);
  for (const part of ["0/2", "3/2", "2", "1/0"])
    await expect(sweepShard(flaky(), part, options)).rejects.toThrow(/K\/N/);
});

test("the commands give the same report, JSON, CSV and exit code, and merge needs no scenario", () => {
  const cwd = tempDir({ "flaky.yaml": FLAKY, "outage.yaml": `${OUTAGE}expect: [effectiveDowntime < 5s]\n` });
  const run = (...args: string[]) => cli(args, { cwd });
  const sweeping = ["sweep", "flaky.yaml", "--vary", `${ATTEMPTS}=1..3`];
  const checking = ["check", "outage.yaml"];
  for (const index of [1, 2]) {
    writeFileSync(join(cwd, `s${index}.json`), run(...sweeping, "--shard", `${index}/2`).stdout);
    writeFileSync(join(cwd, `c${index}.json`), run(...checking, "--shard", `${index}/2`).stdout);
  }
  const [swept, checked] = [run(...sweeping, "--csv", "whole.csv"), run(...checking, "--json")];
  expect(run(...sweeping, "--shard", "1/2", "--csv", "part.csv").stderr).toMatch(/give it to merge/);
  for (const file of ["flaky.yaml", "outage.yaml"]) rmSync(join(cwd, file));

  expect(run("merge", "s2.json", "s1.json", "--csv", "merged.csv")).toMatchObject({ status: 0, stdout: swept.stdout });
  expect(readFileSync(join(cwd, "merged.csv"), "utf8")).toBe(readFileSync(join(cwd, "whole.csv"), "utf8"));
  expect(run("merge", "c1.json", "c2.json", "--json")).toMatchObject({ status: 1, stdout: checked.stdout });

  writeFileSync(
    join(cwd, "c2.json"),
    readFileSync(join(cwd, "c2.json"), "utf8").replace('"effectiveDowntime":10', '"effectiveDowntime":1'),
  );
  expect(run("merge", "c1.json", "c2.json")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("changed after"),
  });
});

test.each(["SIGINT", "SIGKILL"])("a sweep that %s stops goes on from its finished runs", async (signal) => {
  const cwd = tempDir({ "flaky.yaml": FLAKY });
  const args = [
    "sweep",
    "flaky.yaml",
    "--vary",
    `${ATTEMPTS}=1..4`,
    "--seeds",
    "100",
    "--set",
    "duration=200s",
    "--jobs",
    "1",
  ];
  const child = spawn(process.execPath, [CLI, ...args], { cwd, stdio: "ignore" });
  const exited = once(child, "exit");
  while (readdirSync(cwd).length === 1 && child.exitCode === null) await setTimeout(20);
  await setTimeout(50);
  child.kill(signal);
  await exited;
  const resumed = cli(args, { cwd });
  expect(resumed).toMatchObject({ status: 0, stderr: expect.stringMatching(/from the \d+ finished runs/) });
  expect(readdirSync(cwd)).toEqual(["flaky.yaml"]);
});
