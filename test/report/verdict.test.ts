import fc from "fast-check";
import { expect, test } from "vitest";
import { compare, comparisonVerdict, parseScenario, simulate, verdictOf } from "../../src/index.js";
import { renderComparison } from "../../src/report/terminal/compare.js";
import { renderRun } from "../../src/report/terminal/run.js";
import { terminalOf, widthOf } from "../../src/report/terminal/text.js";
import { summarise } from "../../src/run/summary.js";
import { randomScenario } from "../support/random-scenario.js";
import { OUTAGE, outage } from "../support/small-scenarios.js";

const CALL = "clients.app.calls.server";

function told(result) {
  const { headline, findings } = verdictOf(result);
  return { headline, ...Object.fromEntries(findings.map(({ label, text }) => [label, text])) };
}
const tell = async (scenario) => told(await simulate(scenario, { control: true }));
const fromData = (data) => parseScenario(JSON.stringify({ version: 1, duration: "20s", ...data }));

test("a plain outage is told with its arithmetic, and with nothing that it does not use", async () => {
  expect(await tell(outage({ [`${CALL}.network`]: "0s" }))).toEqual({
    headline: "Recovered at 20 s. Users were down for 10 s.",
    Retries: "They made no difference to the downtime.",
    Outage: "server was down for 10 s.",
    Users: "1,000 saw an error. Of 4,000 operations, 2,999 succeeded.",
    Load: expect.stringMatching(
      /server were amplified 3x .* incident and 1.5x over the whole run, and peaked at 300\/s .*1 s/,
    ),
    Source: "Multiplied by retries on app → server (1.5x).",
    Refused: "Services turned away 3,000 requests (down).",
  });
});

test("retries that ride out the end of an outage are said to help", async () => {
  const { Retries } = await tell(outage({ [`${CALL}.retry.backoff`]: { kind: "fixed", base: "2s" } }));
  expect(Retries).toMatch(/^They helped, saving 4 s of downtime: without them users are down for 10 s. They raised/);
});

test("a run that ends down gives lower bounds, and blames the retries only where it can", async () => {
  const both = await tell(outage({ "faults.0.for": "1h" }));
  expect(both.headline).toMatch(/^Did not recover: users were down for at least 30 s.*still under a fault/);
  expect(both.Retries).toBe("Users are still down at the end without them too.");
  const recovery = { duration: "5s", tolerance: "150/s", setback: "100ms" };
  const own = await tell(outage({ "services.server.recovery": recovery }));
  expect(own.headline).toMatch(/at least 30 s.*stuck/);
  expect(own.Retries).toMatch(/^They caused at least 1[45] s of the downtime/);
});

test("retries are not blamed for downtime when users would otherwise just be lost", async () => {
  const patient = { attempts: "unlimited", backoff: { kind: "fixed", base: "1s" } };
  const burst = { kind: "burst", count: 100, at: "10s" };
  const { Retries } = await tell(outage({ "clients.app.traffic": burst, [`${CALL}.retry`]: patient }));
  expect(Retries).toMatch(/^Without them users are down for 1 s, but 100% of users never get an answer/);
});

test("thin traffic is not called healthy", async () => {
  const { headline } = await tell(outage({ "clients.app.traffic.rate": "6/min" }));
  expect(headline).toBe("Traffic is too thin to judge downtime: 4 operations in 40 s.");
});

test("seeds that split are told apart", async () => {
  const [up, down] = await Promise.all([simulate(outage()), simulate(outage({ "faults.0.for": "1h" }), { seed: 2 })]);
  const { headline, Split } = told({ ...up, ...summarise([up.runs[0], down.runs[0]]) });
  expect(headline).toContain("failed in 1 of 2 seeds");
  expect(Split).toMatch(/^1 of 2 seeds recover, after 10 s down. Seed 2 stays down for at least 30 s/);
});

test("the layer and the shards behind the load are named", async () => {
  const { Source, Shards } = await tell(
    fromData({
      clients: { app: { traffic: { kind: "even", rate: "20/s" }, calls: { api: {} } } },
      services: {
        api: { workers: "unlimited", latency: "1ms", calls: { shard: { route: "all", retry: { attempts: 4 } } } },
        shard: { instances: 20, workers: "unlimited", latency: "1ms" },
      },
      faults: [{ kind: "outage", target: "shard", instances: 3, at: "0s", for: "1h" }],
    }),
  );
  expect(Source).toBe("Multiplied by retries on api → shard (1.45x).");
  expect(Shards).toMatch(/^Instance 0 of shard .* 4x against 1.45x overall. 3 of its 20 instances took 100% /);
});

test("a breaker's changes come with their times", async () => {
  const { Breakers, Refused } = await tell(outage({ [`${CALL}.breaker`]: { kind: "consecutive", openFor: "15s" } }));
  expect(Breakers).toBe("app → server: open at 10 s, half-open at 25 s, closed at 25 s.");
  expect(Refused).toMatch(/^Callers held back 1,50\d attempts \(breaker\)/);
});

test("a comparison names the leader, and what it costs", async () => {
  const patient = `variants: { patient: { ${CALL}.retry.backoff: { kind: fixed, base: 2s } } }`;
  const { headline, findings } = comparisonVerdict(await compare(outage({}, patient), { seeds: 2 }));
  expect(headline).toBe("Best on user downtime: patient (6 s), against 10 s for base.");
  expect(findings.map(({ text }) => text).join()).toMatch("Best on p99 latency: base (11 ms), against 4.01 s");
});

test("200 services fit on a screen or two", async () => {
  const services = Array.from({ length: 200 }, (_, i) => {
    const children = [2 * i + 1, 2 * i + 2].filter((child) => child < 200);
    const call = { retry: { attempts: 2 }, breaker: { kind: "consecutive", failures: 2, openFor: "1s" } };
    const calls = Object.fromEntries(children.map((child) => [`s${child}`, call]));
    return [`s${i}`, { workers: "unlimited", latency: "1ms", errorRate: "8%", calls }];
  });
  const clients = { app: { traffic: { kind: "even", rate: "10/s" }, calls: { s0: {} } } };
  const result = await simulate(fromData({ clients, services: Object.fromEntries(services) }), { control: true });
  expect(renderRun(result, terminalOf(80)).split("\n").length).toBeLessThan(70);
});

test("names stay text, and wide ones keep the report within its columns", async () => {
  const scenario = parseScenario(OUTAGE.replaceAll("server", JSON.stringify("支付\u001b[31m\u0007")));
  const report = renderRun(await simulate(scenario, { control: true }), terminalOf(80));
  expect(report.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  expect(Math.max(...report.split("\n").map(widthOf))).toBeLessThanOrEqual(80);
});

test("any scenario's reports fit, with no hole in a sentence", async () => {
  const property = fc.asyncProperty(fc.nat(), fc.integer({ min: 60, max: 120 }), async (seed, columns) => {
    const scenario = parseScenario(JSON.stringify(randomScenario(seed)));
    const options = { seeds: 2, jobs: 1 };
    const reports = [
      renderRun(await simulate(scenario, { ...options, control: true }), terminalOf(columns)),
      renderComparison(await compare(scenario, { ...options, breaker: true }), terminalOf(columns)),
    ].join("");
    expect(reports).not.toMatch(/undefined|NaN|Infinity|\bnull\b|\bfalse\b/);
    expect(Math.max(...reports.split("\n").map(widthOf))).toBeLessThanOrEqual(columns);
  });
  await fc.assert(property, { seed: 1, numRuns: 25, endOnFailure: true });
});
