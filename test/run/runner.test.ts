import { join } from "node:path";
import { expect, test } from "vitest";
import { check, InputError, InternalError, loadPlugins, parseScenario, simulate } from "../../src/index.js";
import { runOnce } from "../../src/model/simulation.js";
import { Pace } from "../../src/run/pace.js";
import { runJobs, tryJobs } from "../../src/run/runner.js";
import { tempDir } from "../support/cli.js";
import { randomScenario } from "../support/random-scenario.js";
import { FLAKY, flaky } from "../support/small-scenarios.js";

async function all(attempts) {
  const found = [];
  for await (const attempt of attempts) found.push(attempt);
  return found;
}

/** A scenario whose backoff runs `onWorker` on a worker thread, and waits 1 ms on any. */
async function withWorkerCode(onWorker) {
  const dir = tempDir({
    "plugin.mjs": `import { isMainThread } from "node:worker_threads";
      export default { backoffs: [{ kind: "own", create: () => () => { if (!isMainThread) { ${onWorker} } return 1000; } }] };`,
  });
  const plugins = await loadPlugins([join(dir, "plugin.mjs")]);
  return parseScenario(FLAKY, { plugins, set: { "clients.app.calls.server.retry.backoff": "own" } });
}

test("any number of threads gives the engine's own results, in order", async () => {
  const scenarios = [flaky({ duration: "1s" }), flaky({ duration: "20s" }), flaky({ duration: "10ms" })];
  const jobs = Array.from({ length: 150 }, (_, seed) => ({ scenario: scenarios[seed % 3], seed, timeline: seed < 9 }));
  const expected = jobs.map(({ scenario, seed, timeline }) => runOnce(scenario.scenario, { seed, timeline }));
  for (const threads of [1, 3, 2, undefined]) {
    const done = await all(runJobs(jobs, jobs.length, { jobs: threads }));
    expect(done.map(({ job }) => job.seed)).toEqual(jobs.map(({ seed }) => seed));
    expect(JSON.stringify(done.map(({ run }) => run))).toBe(JSON.stringify(expected));
  }
});

test("scenarios that mix every feature give the same bytes on a worker", async () => {
  const jobs = Array.from({ length: 40 }, (_, seed) => ({
    scenario: parseScenario(JSON.stringify(randomScenario(seed))),
    seed,
    timeline: true,
  }));
  const bytesOn = async (threads) =>
    (await all(tryJobs(jobs, jobs.length, { jobs: threads }))).map(({ run, refusal }) =>
      JSON.stringify(run ?? refusal.problems),
    );
  expect(await bytesOn(3)).toEqual(await bytesOn(1));
});

test.each([simulate, check])("a result that would fill the heap is refused at its first run", async (command) => {
  const scenario = flaky({}, "expect: [operations > 0]");
  await expect(command(scenario, { seeds: 100_000 })).rejects.toThrow("limit of 5000000 values");
});

test("an endless source is read only a bounded way ahead", async () => {
  const scenario = flaky({ duration: "10ms" });
  let [taken, given, mostAhead] = [0, 0, 0];
  function* endless() {
    for (;;) yield { scenario, seed: taken++ };
  }
  for await (const _ of runJobs(endless(), 1e9, { jobs: 2 })) {
    mostAhead = Math.max(mostAhead, taken - ++given);
    if (given === 5000) break;
  }
  expect(mostAhead).toBeGreaterThan(0);
  expect(mostAhead).toBeLessThanOrEqual(2000);
});

test("a limit is that job's located refusal on any thread, and the other jobs go on", async () => {
  const limited = flaky({}, "limits: { inFlight: 1 }\n");
  const jobs = [limited, limited, flaky()].map((scenario, seed) => ({ scenario, seed }));
  const [here, onWorker, last] = await all(tryJobs(jobs, 3, { jobs: 2 }));
  for (const { refusal, job } of [here, onWorker]) {
    expect(refusal).toBeInstanceOf(InputError);
    expect(refusal.message).toMatch(new RegExp(`^flaky.yaml:\\d+:\\d+: .*seed ${job.seed}`));
  }
  expect(last.run.metrics.operations).toBeGreaterThan(0);
});

test("a fault of our own names its seed, on any thread", async () => {
  const good = flaky();
  const broken = { ...good, scenario: { ...good.scenario, services: null } };
  for (const scenarios of [[broken], [good, broken]]) {
    const jobs = scenarios.map((scenario) => ({ scenario, seed: scenario === broken ? 77 : 1 }));
    const error = await all(runJobs(jobs, jobs.length, { jobs: 2 })).catch((caught) => caught);
    expect(error).toBeInstanceOf(InternalError);
    expect(error.seed).toBe(77);
    expect(error.cause.name).toBe("TypeError");
  }
});

test("a plug-in that throws on a worker is the user's error", async () => {
  const failure = simulate(await withWorkerCode('throw new Error("no luck");'), { seeds: 2, jobs: 2 });
  await expect(failure).rejects.toThrow(InputError);
  await expect(failure).rejects.toThrow(/no luck.*seed 2/);
});

test("a worker that dies ends the call with a message, and the next call works", async () => {
  const failure = simulate(await withWorkerCode("process.exit(9);"), { seeds: 2, jobs: 2 });
  await expect(failure).rejects.toThrow(/a worker thread died.*code 9/);
  expect((await simulate(flaky(), { seeds: 4, jobs: 2 })).seeds).toEqual([1, 2, 3, 4]);
});

test("a signal stops one long run part-way, after progress was shown", async () => {
  const stop = new AbortController();
  const seen = [];
  const onProgress = (done) => seen.push(done) === 3 && stop.abort(new Error("enough"));
  await expect(simulate(flaky({ duration: "20d" }), { signal: stop.signal, onProgress })).rejects.toThrow("enough");
  expect(seen[2]).toBeGreaterThan(seen[0]);
  expect(seen[2]).toBeLessThan(1);
});

test("a signal stops the wait for a worker that is stuck", async () => {
  const stop = new AbortController();
  const onProgress = (done) => done >= 1 && setTimeout(() => stop.abort(new Error("enough")), 300);
  const options = { seeds: 2, jobs: 2, signal: stop.signal, onProgress };
  await expect(simulate(await withWorkerCode("for (;;);"), options)).rejects.toThrow("enough");
});

test("workers are started for long work only, and get tiny jobs in batches", () => {
  const pace = new Pace();
  expect(pace.workersPay(1e6)).toBe(false);
  for (let i = 0; i < 500; i++) pace.record(1, 0.5);
  expect([pace.workersPay(100), pace.workersPay(10_000)]).toEqual([false, true]);
  expect(pace.batchSize(10_000, 2)).toBeGreaterThan(100);
  expect(pace.batchSize(4, 2)).toBe(1);
});

test.each([{ seeds: 0 }, { seeds: 1.5 }, { seed: -1 }, { jobs: 0 }, { seeds: Number.NaN }])(
  "%o is refused",
  (options) => expect(simulate(flaky(), options)).rejects.toThrow(InputError),
);
