import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { linkSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { CLI, cli, tempDir } from "../support/cli.js";
import { FLAKY, OUTAGE } from "../support/small-scenarios.js";

function start(args, cwd) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd });
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (chunk) => (output[name] += chunk));
  const sees = (name, text) => vi.waitFor(() => expect(output[name]).toContain(text), { timeout: 100_000 });
  return { child, output, sees, status: once(child, "close").then(([status]) => status) };
}

/** Under a limit on file size, which fails a write part-way as a full disk does. */
const withSmallDisk = (command, cwd) =>
  spawnSync("sh", ["-c", `trap "" XFSZ; ulimit -f 1; "$0" "$1" ${command}`, process.execPath, CLI], {
    cwd,
    encoding: "utf8",
  });

test("a path that cannot or must not be written is refused before a run that would take hours", () => {
  const cwd = tempDir({ "a.yaml": FLAKY, "b.yaml": FLAKY, "c.json": '{ "version": 1, "duration": "1s" }' });
  linkSync(join(cwd, "a.yaml"), join(cwd, "link.csv"));
  const causes = {
    "no/out.csv": "folder does not exist",
    ".": "folder",
    "link.csv": "input",
    "b.yaml": "scenario",
    "c.json": "scenario",
  };
  for (const [file, cause] of Object.entries(causes)) {
    const result = cli(["run", "a.yaml", "--set", "duration=1d", "--seeds", "10000", "--csv", file], { cwd });
    expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
  }
  expect(readFileSync(join(cwd, "a.yaml"), "utf8")).toBe(FLAKY);
});

test.each([
  ["compare", "--csv"],
  ["check", "--html"],
])("%s does not overwrite a file that only a variant reads", (command, option) => {
  const variant =
    "variants: { real: { clients.app.traffic: { kind: replay, file: t.csv } } }\nexpect: [operations > 0]";
  const cwd = tempDir({ "a.yaml": FLAKY + variant, "t.csv": "seconds,rps\n0,5\n10,5" });
  const result = cli([command, "a.yaml", option, "t.csv"], { cwd });
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining("is an input") });
});

test("a write that runs out of room leaves the earlier file, and nothing beside it", () => {
  const cwd = tempDir({ "a.yaml": OUTAGE, "out.csv": "earlier" });
  for (const command of ["run a.yaml --csv out.csv", "init new.yaml"]) {
    expect(withSmallDisk(command, cwd)).toMatchObject({ status: 2, stderr: expect.stringContaining("cannot write") });
  }
  expect(readFileSync(join(cwd, "out.csv"), "utf8")).toBe("earlier");
  expect(readdirSync(cwd).sort()).toEqual(["a.yaml", "out.csv"]);
});

test("a report that does not fit where stdout goes is no success", () => {
  const result = withSmallDisk("run a.yaml --json > out.json", tempDir({ "a.yaml": OUTAGE }));
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining("cannot write") });
});

test("a closed pipe is no error, and changes neither the files nor the exit code", async () => {
  const cwd = tempDir({ "a.yaml": `${FLAKY}expect: ["attempts < 1"]\n` });
  for (const [args, expected] of [
    [["run", "a.yaml", "--csv", "out.csv"], 0],
    [["check", "a.yaml"], 1],
  ]) {
    const { child, output, status } = start(args, cwd);
    child.stdout.destroy();
    expect(await status).toBe(expected);
    expect(output.stderr).not.toMatch(/error/i);
  }
  expect(readFileSync(join(cwd, "out.csv"), "utf8")).toContain("goodput");
});

test.each(["1", "2"])("Ctrl-C on %s threads exits 130 and leaves earlier files", async (jobs) => {
  const plugin =
    'export default { backoffs: [{ kind: "loud", create() { console.error("begun"); return () => 0; } }] };';
  const cwd = tempDir({ "a.yaml": FLAKY, "out.csv": "earlier", "loud.mjs": plugin });
  const settings = ["duration=20d", "clients.app.calls.server.retry.backoff=loud"].flatMap((each) => ["--set", each]);
  const args = ["run", "a.yaml", ...settings, "--plugin", "loud.mjs", "--jobs", jobs, "--csv", "out.csv"];
  const { child, output, sees, status } = start(args, cwd);
  await sees("stderr", "begun\n".repeat(Number(jobs)));
  child.kill("SIGINT");
  expect(await status).toBe(130);
  expect(output.stdout + output.stderr.replaceAll("begun\n", "")).toBe("");
  expect(readFileSync(join(cwd, "out.csv"), "utf8")).toBe("earlier");
});

test("--watch runs again on each save, through a mistake and through saves by rename", async () => {
  const cwd = tempDir({ "a.yaml": OUTAGE });
  const save = (text) => {
    writeFileSync(join(cwd, "a.tmp"), text);
    renameSync(join(cwd, "a.tmp"), join(cwd, "a.yaml"));
  };
  const { child, sees, status } = start(["run", "a.yaml", "--watch"], cwd);
  await sees("stdout", "Users were down for 10 s");
  save(OUTAGE.replace("for: 10s", "for: 10"));
  await sees("stderr", "needs a unit");
  save(OUTAGE.replace("for: 10s", "for: 15s"));
  await sees("stdout", "Users were down for 15 s");
  child.kill("SIGINT");
  expect(await status).toBe(130);
});

test("--watch follows a policyFrom file that was broken from the start", async () => {
  const config = (maxAttempts) => `resilience4j.retry.instances.server.maxAttempts: ${maxAttempts}`;
  const cwd = tempDir({
    "a.yaml": OUTAGE.replace("retry: { attempts: 3 }", "policyFrom: app.yml"),
    "app.yml": config("["),
  });
  const { sees } = start(["run", "a.yaml", "--watch"], cwd);
  await sees("stderr", "Watching");
  writeFileSync(join(cwd, "app.yml"), config(1));
  await sees("stdout", "│ value │");
  writeFileSync(join(cwd, "app.yml"), config(3));
  await sees("stdout", "with retries");
});

test.runIf(process.platform === "linux")("a failed allocation is no bug, and no pass", () => {
  const cwd = tempDir({ "a.yaml": `${FLAKY}limits: { inFlight: 50000000 }\nexpect: [operations > 0]` });
  const herd = "clients.app.traffic={kind: burst, count: 50000000}";
  const script = 'ulimit -d 400000; "$0" "$1" check a.yaml --seeds 1 --set "$2"';
  const { status, stderr } = spawnSync("sh", ["-c", script, process.execPath, CLI, herd], { cwd, encoding: "utf8" });
  expect([status, stderr]).toEqual([2, expect.stringContaining("not enough memory")]);
});
