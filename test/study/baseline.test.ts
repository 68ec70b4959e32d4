import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { againstBaseline, baselineOf, check, checkVerdict, junitReport, readBaseline } from "../../src/index.js";
import { cli, tempDir } from "../support/cli.js";
import { FLAKY, flaky, OUTAGE, outage } from "../support/small-scenarios.js";
import { ATTEMPTS, RATE } from "./support.js";

const FIXTURE = fileURLToPath(new URL("fixtures/baseline-0.1.0.json", import.meta.url));
const ERRORS = "services.server.errorRate";

const checked = (scenarios, options = {}) => check(scenarios, { forBaseline: true, ...options });

async function gate(before, after, options = {}) {
  return againstBaseline(await checked(after, options), baselineOf(await checked(before, options)), options);
}

const worse = ({ baseline }) => baseline.regressions.map(({ metric }) => metric);

describe("a change", () => {
  test("that changes nothing passes, and one that helps is noted", async () => {
    expect(await gate(flaky(), flaky())).toMatchObject({
      passed: true,
      baseline: { regressions: [], otherChanges: [] },
    });
    const { passed, baseline } = await gate(flaky(), flaky({ [ERRORS]: "30%" }));
    expect(passed).toBe(true);
    expect(baseline.otherChanges).toContainEqual(expect.objectContaining({ metric: "successRate", verdict: "better" }));
  });

  test("fails on each metric in its own direction", async () => {
    expect(worse(await gate(flaky(), flaky({ [ATTEMPTS]: 2 })))).toContain("successRate");
    const more = worse(await gate(flaky(), flaky({ [ATTEMPTS]: 6 })));
    expect(more).toContain("amplification");
    expect(more).not.toContain("successRate");
  });

  test("passes within the tolerance, however sure it is", async () => {
    // 1.75x becomes 1.875x, which is 7% more.
    const after = flaky({ [ATTEMPTS]: 4 });
    expect(worse(await gate(flaky(), after))).toContain("amplification");
    expect(worse(await gate(flaky(), after, { tolerance: "10%" }))).not.toContain("amplification");
  });

  test("is measured against the failures, where success is near 100%", async () => {
    // 99.9% becomes 99.2%.
    expect(worse(await gate(flaky({ [ERRORS]: "10%" }), flaky({ [ERRORS]: "20%" })))).toContain("successRate");
  });

  test("passes when it is only chance", async () => {
    const result = await checked(flaky());
    const saved = baselineOf(result);
    const { metrics } = saved.cases[0];
    metrics.peakRate = metrics.peakRate.map((value, index) => value * (index % 2 ? 0.3 : 1.5));
    const { passed, baseline } = againstBaseline(result, saved);
    expect(passed).toBe(true);
    expect(baseline.otherChanges).toMatchObject([{ metric: "peakRate", verdict: "unsure" }]);
    expect(checkVerdict(againstBaseline(result, saved)).headline).toContain("though 1 metric may be");
  });

  test("fails on a few collapses where there were none, but not on one more where there were some", async () => {
    const result = await checked(outage());
    const collapsing = (count) => {
      const runs = result.cases[0].runs.map((run, index) => ({
        ...run,
        metrics: { ...run.metrics, recovered: index < count ? 0 : 1 },
      }));
      return { ...result, cases: [{ ...result.cases[0], runs }] };
    };
    expect(worse(againstBaseline(collapsing(3), baselineOf(collapsing(0))))).toEqual(["recovered"]);
    expect(worse(againstBaseline(collapsing(4), baselineOf(collapsing(3))))).toEqual([]);
  });

  test("cannot pass by dropping a scenario", async () => {
    const result = await gate([flaky(), outage()], flaky());
    expect(result).toMatchObject({ passed: false, baseline: { regressions: [], missingCases: ["outage"] } });
    expect(junitReport(result)).toMatch(/<testsuite name="outage"[^>]* failures="1"/);
  });

  test("cannot pass by having one seed, by ending down, by hiding the traffic or by a new name", async () => {
    expect((await gate(flaky(), flaky({ [ATTEMPTS]: 1 }), { seeds: 1 })).passed).toBe(false);
    expect(worse(await gate(outage(), outage({ duration: "15s" })))).toContain("recovered");
    const silent = await gate(outage(), outage({ [RATE]: "0/s" }));
    expect(silent.baseline.regressions).toContainEqual(
      expect.objectContaining({ metric: "successRate", verdict: "lost" }),
    );
    const renamed = await gate([flaky(), outage()], [flaky(), outage({ name: "renamed" })]);
    expect(renamed).toMatchObject({ passed: false, baseline: { newCases: ["renamed"], missingCases: ["outage"] } });
    await expect(gate(flaky(), outage())).rejects.toThrow(/holds none of the scenarios/);
  });
});

describe("the file", () => {
  test("that release 0.1.0 wrote still opens and gates", async () => {
    const saved = readBaseline(FIXTURE);
    expect(againstBaseline(await checked(outage(), { seeds: 3 }), saved).passed).toBe(true);
    const longer = againstBaseline(await checked(outage({ "faults.0.for": "15s" }), { seeds: 3 }), saved);
    expect(longer.baseline.regressions).toContainEqual(
      expect.objectContaining({ metric: "effectiveDowntime", before: 10, after: 15 }),
    );
  });

  test("of another release is compared, with a warning", async () => {
    const result = againstBaseline(await checked(outage(), { seeds: 3 }), {
      ...readBaseline(FIXTURE),
      release: "0.0.1",
    });
    expect(checkVerdict(result).findings).toEqual([{ label: "Release", text: expect.stringContaining("0.0.1") }]);
  });

  test("reads the same with a byte-order mark and CRLF", () => {
    const dir = tempDir({ "b.json": `\ufeff${readFileSync(FIXTURE, "utf8").replaceAll("\n", "\r\n")}` });
    expect(readBaseline(join(dir, "b.json"))).toEqual(readBaseline(FIXTURE));
  });

  test.each([
    ["empty", () => "", /it is empty/],
    ["cut short", (text) => text.slice(0, 200), /not whole JSON/],
    ["another kind", (text) => text.replace("retrystorm/baseline", "retrystorm/check"), /not a baseline/],
    ["from the future", (text) => text.replace('"formatVersion": 1', '"formatVersion": 9'), /Upgrade/],
    ["short of a value", (text) => text.replace("[10,10,10]", "[10,10]"), /damaged/],
    ["of an unknown metric", (text) => text.replace("peakRate", "peak"), /damaged/],
  ])("is refused when it is %s", (_, spoil, message) => {
    const dir = tempDir({ "b.json": spoil(readFileSync(FIXTURE, "utf8")) });
    expect(() => readBaseline(join(dir, "b.json"))).toThrow(message);
  });
});

test("the command saves, passes, fails and refuses other seeds", () => {
  const cwd = tempDir({ "flaky.yaml": FLAKY, "outage.yaml": OUTAGE });
  const run = (...args: string[]) => cli(["check", ".", ...args], { cwd });
  expect(run("--save-baseline", "b.json").status).toBe(0);
  expect(run("--baseline", "b.json").status).toBe(0);
  expect(run("--baseline", "b.json", "--seeds", "4")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--seed 1 --seeds 10"),
  });
  expect(run("--baseline", "b.json", "--save-baseline", "b.json").status).toBe(2);
  writeFileSync(join(cwd, "outage.yaml"), OUTAGE.replace("for: 10s", "for: 20s"));
  const failed = run("--baseline", "b.json");
  expect(failed.status).toBe(1);
  expect(failed.stdout).toContain("outage: effectiveDowntime went from 10 s to 20 s");
});
