import { appendFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError, parseScenario, simulate, sweep, sweepCsv, sweepVerdict } from "../../src/index.js";
import { sweepRows } from "../../src/report/study/sweep.js";
import { renderSweep } from "../../src/report/terminal/studies.js";
import { terminalOf } from "../../src/report/terminal/text.js";
import { readAxes } from "../../src/study/sweep/axis.js";
import { patchBetween, patched } from "../../src/study/sweep/patch.js";
import { tempDir } from "../support/cli.js";
import { randomScenario } from "../support/random-scenario.js";
import { flaky, outage } from "../support/small-scenarios.js";
import { ATTEMPTS, RATE, storm } from "./support.js";

const valuesOf = (vary: string) => readAxes(outage(), [vary])[0].axis.values;

describe("values", () => {
  test.each([
    [`${RATE}=100/s,6000/min`, "100/s 6000/min"],
    [`${RATE}=100/s..400/s:100/s`, "100/s 200/s 300/s 400/s"],
    [`${RATE}=60/min..180/min:count=3`, "1/s 2/s 3/s"],
    [`${RATE}=1/s..1000/s:log=4`, "1/s 10/s 100/s 1000/s"],
    [`${RATE}=100/s..1000/s`, "100/s 200/s 300/s 400/s 500/s 600/s 700/s 800/s 900/s 1000/s"],
    ["faults.0.for=500ms..2s:step=500ms", "500ms 1s 1.5s 2s"],
    ["services.server.errorRate=0..30%:10%", "0% 10% 20% 30%"],
    ["services.server.errorRate=0.1..0.3:0.1", "0.1 0.2 0.3"],
    ["services.server.errorRate=0..1", "0 0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9 1"],
    [`${ATTEMPTS}=1..4,unlimited`, "1 2 3 4 unlimited"],
    [`${ATTEMPTS}=1..4:log=9`, "1 2 3 4"],
    [`${ATTEMPTS}=[2, 3, 2]`, "2 3"],
    ["clients.*.calls.*.budget=none,{kind: ratio, ratio: 10%}", "none { kind: ratio, ratio: 10% }"],
  ])("%s", (vary, values) => expect(valuesOf(vary).join(" ")).toBe(values));

  test("a stepped range has every step, with no drift", () => {
    const property = fc.property(
      fc.nat(500),
      fc.integer({ min: 1, max: 40 }),
      fc.integer({ min: 1, max: 60 }),
      (from, step, steps) => {
        const expected = Array.from({ length: steps + 1 }, (_, index) => `${(from + index * step) / 10}/s`);
        expect(valuesOf(`${RATE}=${expected[0]}..${expected[steps]}:${step / 10}/s`)).toEqual(expected);
      },
    );
    fc.assert(property, { seed: 1 });
  });

  test("any text gives values or an input error", () => {
    const piece = fc.constantFrom(
      "1",
      "0",
      "25",
      "..",
      ".",
      ":",
      ",",
      "/s",
      "ms",
      "%",
      "log=",
      "count=",
      "{",
      "[",
      "]",
      "-",
      " ",
      "e9",
    );
    const property = fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
      try {
        expect(valuesOf(`${RATE}=${pieces.join("")}`).length).toBeGreaterThan(0);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

describe("a grid", () => {
  test("gives 1 − p^n success at each point, with the last axis changing fastest", async () => {
    const vary = { "services.*.errorRate": ["20%", "50%"], [ATTEMPTS]: "1..3" };
    const { points } = await sweep(flaky(), { vary, seeds: 3 });
    expect(points.map(({ values }) => values.join())).toEqual(["20%,1", "20%,2", "20%,3", "50%,1", "50%,2", "50%,3"]);
    for (const { values, metrics } of points) {
      expect(
        Math.abs(metrics.successRate - (1 - (Number.parseInt(values[0], 10) / 100) ** Number(values[1]))),
      ).toBeLessThan(0.02);
    }
  });

  test("gives what a run with the same settings gives, at any number of threads", async () => {
    const vary = ["clients.*.calls.*.breaker=none,{kind: consecutive, openFor: 1s}", `${ATTEMPTS}=1,5`];
    const options = { vary, seeds: 2, metrics: ["attempts", "clients.app.calls.server.breaker.opens"] };
    const result = await sweep(outage(), { ...options, jobs: 1 });
    expect(await sweep(outage(), { ...options, jobs: 3 })).toEqual(result);
    for (const { values, metrics } of result.points) {
      const set = result.axes.map(({ path }, index) => `${path}=${values[index]}`);
      const alone = await simulate(outage().with({ set }), { seeds: 2 });
      expect(metrics).toEqual(Object.fromEntries(options.metrics.map((name) => [name, alone.metrics[name] ?? null])));
    }
  });

  test("a patch turns any scenario into any other, key order included", () => {
    const valid = Array.from({ length: 60 }, (_, seed) => JSON.stringify(randomScenario(seed))).flatMap((text) => {
      try {
        return parseScenario(text).scenario;
      } catch {
        return [];
      }
    });
    expect(valid.length).toBeGreaterThan(10);
    for (const [index, to] of valid.slice(1).entries()) {
      const got = patched(valid[index], patchBetween(valid[index], to));
      expect(got).toStrictEqual(to);
      expect(JSON.stringify(got)).toBe(JSON.stringify(to));
    }
  });

  test.each([
    [["services.srver.workers=1,2"], /unknown service "srver"/],
    [["services.server.workerz=1,2"], /unknown key "workerz"/],
    [[`${ATTEMPTS}=5..1`], /range is empty/],
    [[`${ATTEMPTS}=`], /no values/],
    [[`${ATTEMPTS}=1,0,2`], /--vary .*attempts=0.*at least 1/],
    [[`${RATE}=1,000/s`], /write 1,000 as 1000/],
    [[`${RATE}=1/s..5/s:2`], /count=2/],
    [[`${RATE}=0/s..5/s:log=3`], /cannot start at 0/],
    [[`${ATTEMPTS}=1..1e9:1`], /limit of 100000 points/],
    [[`${ATTEMPTS}=1..1000:1`, `${RATE}=1/s..1000/s:1/s`], /1000 × 1000 is past the limit/],
    [[`${ATTEMPTS}=1,2`, "clients.*.calls.*.retry={attempts: 3},{attempts: 4}"], /would replace/],
    [["seed=1,2"], /--seeds/],
    [
      [
        "clients.app.calls.server.retry.backoff={kind: linear, base: 1s},{kind: linear, base: 3s},{kind: linear, base: 1ms}",
        "clients.app.calls.server.retry.backoff.cap=5s,2s",
      ],
      /cap is below base.*base: 3s/,
    ],
    [[], /at least one/],
  ])("%j is refused before any run", async (vary, message) => {
    let started = false;
    const onProgress = () => {
      started = true;
    };
    const refused = sweep(outage(), { vary, onProgress, seeds: 50 });
    await expect(refused).rejects.toThrow(InputError);
    await expect(refused).rejects.toThrow(message);
    expect(started).toBe(false);
  });

  test("too many runs are refused", async () => {
    await expect(sweep(outage(), { vary: [`${ATTEMPTS}=1..10`], seeds: 100_000 })).rejects.toThrow(
      /limit of 500000 runs/,
    );
  });

  test("lower bounds, split seeds, undefined values and limits stay visible", async () => {
    const result = await sweep(storm({ "limits.events": 100_000 }), {
      vary: [`${RATE}=0/s,5/s,19.5/s,40/s,300/s`],
      seeds: 12,
    });
    const [, idle, calm, split, collapsed, refused] = sweepRows(result);
    expect(idle.slice(1, 3)).toEqual(["n/a", "n/a"]);
    expect(calm[1]).toBe("12/12");
    expect(split[2]).toMatch(/^[\d.]+ s to ≥[\d.]+ s$/);
    expect(collapsed.slice(1, 3)).toEqual(["0/12, stuck", expect.stringMatching(/^≥/)]);
    expect(refused.slice(1, 3)).toEqual(["limit reached", "n/a"]);
    expect(sweepVerdict(result).headline).toBe(
      "It recovers at 5/s; recovers only in some seeds at 19.5/s; does not recover at 40/s.",
    );

    const rows = parse(sweepCsv(result), { columns: true });
    expect(rows).toHaveLength(4 * 12 + 1);
    expect(rows[0]).toMatchObject({ [RATE]: "0", seed: "1", ending: "unjudged", effectiveDowntime: "" });
    expect(rows[36]).toMatchObject({ [RATE]: "40", ending: "stuck", lowerBounds: "effectiveDowntime" });
    expect(rows[48]).toMatchObject({ [RATE]: "300", ending: "limit" });
  });

  test("the heat map marks collapse, and fits a narrow terminal", async () => {
    const result = await sweep(storm(), { vary: [`${RATE}=5/s,40/s`, `${ATTEMPTS}=1,4`], seeds: 1 });
    const lines = renderSweep(result, terminalOf(50)).split("\n");
    expect(lines.find((line) => line.startsWith("40/s ┤"))).toMatch(/┤[·░▒▓█]{8}x{8}$/);
    expect(Math.max(...lines.map(({ length }) => length))).toBeLessThanOrEqual(50);
  });
});

describe("resuming", () => {
  const options = { vary: [`${ATTEMPTS}=1..6`], seeds: 10, jobs: 1 };

  async function interrupt(resumeIn: string) {
    const stop = new AbortController();
    const onProgress = (done: number) => done >= 20 && stop.abort();
    await expect(sweep(flaky(), { ...options, resumeIn, onProgress, signal: stop.signal })).rejects.toThrow(/abort/i);
    return join(resumeIn, readdirSync(resumeIn)[0]);
  }

  test("keeps finished runs, shrugs off a torn line, and leaves no file", async () => {
    const resumeIn = tempDir();
    appendFileSync(await interrupt(resumeIn), '\n[59,{"seed":10,"ending":"recov');
    const [notes, progress] = [[], []];
    const resumed = await sweep(flaky(), {
      ...options,
      resumeIn,
      onNote: (note) => notes.push(note),
      onProgress: (done) => progress.push(done),
    });
    expect(JSON.stringify(resumed)).toBe(JSON.stringify(await sweep(flaky(), options)));
    expect(notes).toEqual([expect.stringMatching(/from the \d+ finished runs/)]);
    expect(progress[0]).toBeGreaterThanOrEqual(19);
    expect(readdirSync(resumeIn)).toEqual([]);
  });

  test("never takes the runs of another scenario or other seeds", async () => {
    const resumeIn = tempDir();
    await interrupt(resumeIn);
    for (const [scenario, seed] of [
      [flaky({ "services.server.errorRate": "10%" }), 1],
      [flaky(), 2],
    ]) {
      expect(await sweep(scenario, { ...options, seed, resumeIn })).toEqual(
        await sweep(scenario, { ...options, seed }),
      );
    }
    expect(readdirSync(resumeIn)).toHaveLength(1);
  });
});

describe("sensitivity", () => {
  test("picks the guessed inputs, and ranks first the one that decides", async () => {
    const scenario = outage({ "services.server.latency": { kind: "uniform", min: "8ms", max: "16ms" } });
    const { inputs, today } = await sweep(scenario, {
      sensitivity: true,
      seeds: 2,
      goals: ["effectiveDowntime < 11s"],
    });
    expect(today.metrics.effectiveDowntime).toBe(10);
    expect(inputs.map(({ path, changesVerdict }) => [path, changesVerdict]).sort()).toEqual([
      ["clients.app.traffic.rate", false],
      ["faults.0.for", true],
      ["services.server.latency", false],
    ]);
    expect(inputs[0]).toMatchObject({
      today: "10s",
      down: { value: "7.5s", changes: [] },
      up: { value: "12.5s", changes: ["misses effectiveDowntime < 11s"] },
    });
    expect(inputs.find(({ path }) => path.endsWith("latency")).up.value).toBe(
      "{ kind: uniform, min: 10ms, max: 20ms }",
    );
  });

  test("keeps whole numbers whole and shares within 100%", async () => {
    const scenario = outage({ "services.server.workers": 1, "services.server.errorRate": "90%" });
    const vary = ["services.*.workers", "services.server.errorRate"];
    const { inputs } = await sweep(scenario, { sensitivity: true, vary, seeds: 1 });
    const moves = Object.fromEntries(inputs.map(({ path, down, up }) => [path, [down?.value, up?.value]]));
    expect(moves).toEqual({
      "services.server.workers": [undefined, "2"],
      "services.server.errorRate": ["67.5%", "100%"],
    });
    await expect(sweep(scenario, { sensitivity: true, vary: ["services.server.cache"] })).rejects.toThrow(/no amount/);
  });
});
