import { expect, test } from "vitest";
import { hop } from "../../model/support.js";
import { chain, explained, simulated } from "./support.js";

const RETRIES = "timeout: 200ms, retry: {attempts: 4}";
const STALL = "faults: {kind: slowdown, target: db, at: 5s, for: 10s, factor: 50}";

function recovers(parts, rate) {
  return simulated(hop({ duration: "200s", traffic: `kind: poisson, rate: ${rate}/s`, ...parts })).recovered;
}

test("a storm outlasts its fault above the overload threshold, and not below it", () => {
  const parts = { call: RETRIES, service: "workers: 4, latency: 10ms", top: STALL };
  const { metrics, loads } = explained(hop({ traffic: "kind: poisson, rate: 10/s", ...parts }));
  expect(metrics["services.db.overloadThreshold"]).toBe(400 / 4);
  expect(loads[0].overloadGuard).toBeNull();
  expect([recovers(parts, 85), recovers(parts, 115)]).toEqual([1, 0]);
});

test("a budget raises the threshold", () => {
  const call = `${RETRIES}, budget: {kind: ratio, ratio: 25%, floor: 0/s}`;
  const parts = { call, service: "workers: 4, latency: 10ms", top: STALL };
  expect(
    explained(hop({ traffic: "kind: poisson, rate: 10/s", ...parts })).metrics["services.db.overloadThreshold"],
  ).toBe(320);
  expect([recovers(parts, 280), recovers(parts, 350)]).toEqual([1, 0]);
});

test("a short queue is a guard, and the storm does end", () => {
  const parts = { call: RETRIES, service: "workers: 4, latency: 10ms, queue: {limit: 40}", top: STALL };
  expect(explained(hop({ traffic: "kind: poisson, rate: 300/s", ...parts })).loads[0].overloadGuard).toMatch(/110ms/);
  expect(recovers(parts, 300)).toBe(1);
});

test("a recovery never ends above its threshold", () => {
  const service = "recovery: {duration: 10s, tolerance: 100/s, setback: 10ms}";
  const parts = {
    call: "retry: {attempts: 4, backoff: {kind: fixed, base: 1s}}",
    service,
    top: "faults: {kind: outage, target: db, for: 5s}",
  };
  expect(explained(hop(parts)).metrics["services.db.recoveryThreshold"]).toBe((100 + 100) / 4);
  expect([recovers(parts, 44), recovers(parts, 56)]).toEqual([1, 0]);
});

test("a worker is held through its calls", () => {
  const scenario = chain({
    traffic: "kind: even, rate: 2000/s",
    api: "instances: 2, workers: 5",
    db: "latency: 8ms",
    top: "duration: 10s",
  });
  expect(explained(scenario).metrics["services.api.capacity"]).toBe(1000);
  expect(simulated(scenario).succeeded / 10_000).toBeCloseTo(1, 2);
});

test.each([
  "{kind: ratio, ratio: 20%, floor: 5/s}",
  "{kind: ratio, floor: 5/s, earnedBy: answer}",
  "{kind: tokens, size: 10, retryCost: 2, perRequest: 0.5, refill: 4/s}",
  "{kind: concurrency, min: 2}",
  "{kind: grpc}",
  "{kind: guard, streak: 1}",
])("the sustained amplification under %s is what a long outage gives", (budget) => {
  const scenario = hop({
    traffic: "kind: poisson, rate: 200/s",
    client: "instances: 2",
    call: `network: 1ms, retry: {attempts: 3, backoff: {kind: fixed, base: 100ms}}, budget: ${budget}`,
    top: "faults: {kind: outage, target: db, for: none}",
  });
  const said = explained(scenario).metrics["services.db.sustainedAmplification"];
  expect(simulated(scenario)["services.db.amplification"] / said).toBeCloseTo(1, 1);
});

test("sources that follow one another do not add up", () => {
  const traffic = [
    "kind: even, rate: 100/s, until: 10s",
    "kind: even, rate: 300/s, from: 10s",
    "kind: even, rate: 5/s",
  ];
  expect(explained(hop({ traffic })).metrics["services.db.load"]).toBe(305);
});
