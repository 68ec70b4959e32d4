import { describe, expect, test } from "vitest";
import { expectWithin, read, run } from "./support.js";

const scenario = (
  queue,
  { duration = "3h", count = 1, db = "", top = "", traffic = `kind: burst, count: ${count}` } = {},
) => `
  duration: ${duration}
  queues: {q: {traffic: {${traffic}}, calls: {db: {network: 0ms}}, ${queue}}}
  services: {db: {workers: unlimited, latency: 0s, ${db}}}
  ${top}`;

function outcome(...parts) {
  const times = [];
  const observe = (world) => world.sites[0].sent.push(() => times.push(world.queue.nowUs / 1e6));
  const { metrics, lowerBounds } = run(scenario(...parts), { observe });
  const own = Object.entries(metrics).map(([name, value]) => [name.replace("queues.q.", ""), value]);
  return { ...Object.fromEntries(own), times, lowerBounds };
}

const FAILING = { db: "errorRate: 100%" };
const outage = (text) => `faults: {kind: outage, target: db, ${text}}`;

describe("Kafka", () => {
  test("a failing message goes through each tier, and then is a dead letter", () => {
    expect(outcome("kind: kafka, retryTopics: [1m, 10m, 60m]", FAILING)).toMatchObject({
      times: [0, 60, 660, 4260],
      deadLetters: 1,
      deliveriesPerMessage: 4,
      oldestAge: 4260,
      amplification: 4,
    });
  });

  test("a retry in place blocks the partition, and a retry topic does not", () => {
    const parts = { traffic: "kind: burst, count: 2, over: 2s", top: outage("for: 500ms") };
    expect(outcome("kind: kafka, retry: {attempts: 2, backoff: {kind: fixed, base: 1m}}", parts).times).toEqual([
      0, 60, 60,
    ]);
    expect(outcome("kind: kafka, retryTopics: [1m]", parts).times).toEqual([0, 1, 60]);
  });

  test("consumers beyond the partitions are idle, and each partition is an M/D/1 queue", () => {
    expect(outcome("kind: kafka, partitions: 1, consumers: 9, latency: 1s", { count: 10 }).drainTime).toBe(10);
    const median = outcome("kind: kafka, consumers: 4, latency: {kind: exponential, mean: 100ms}", {
      traffic: "kind: poisson, rate: 20/s",
    })["latency.p50"];
    expectWithin(median, Math.LN2 / (10 - 5), 0.02);
  });

  test("a poison message with unlimited attempts stops its partition until retention ends", () => {
    const queue =
      "kind: kafka, poison: 100%, retention: 1h, retry: {attempts: unlimited, backoff: {kind: fixed, base: 7s}}";
    expect(outcome(queue, { count: 3 })).toMatchObject({ expired: 3, deliveries: Math.ceil(3600 / 7), backlog: 0 });
  });
});

describe("SQS", () => {
  test("a failed message comes back when its visibility ends, up to the receive limit", () => {
    expect(outcome("kind: sqs, delay: 5s, maxReceives: 3", FAILING)).toMatchObject({
      times: [5, 35, 65],
      deadLetters: 1,
      oldestAge: 95,
    });
    expect(
      outcome("kind: sqs, maxReceives: 4, retryDelay: {backoff: {kind: exponential, base: 1m}}", FAILING).times,
    ).toEqual([0, 60, 180, 420]);
  });

  test("a handler slower than the visibility timeout causes a second delivery, and a duplicate", () => {
    const parts = { db: "sideEffect: true" };
    expect(outcome("kind: sqs, consumers: 5, latency: 45s", parts)).toMatchObject({
      deliveries: 2,
      completed: 1,
      duplicates: 1,
    });
    expect(outcome("kind: sqs, consumers: 5, latency: 29s", parts)).toMatchObject({ deliveries: 1, duplicates: 0 });
  });

  test("with no dead-letter queue it repeats until retention ends", () => {
    expect(outcome("kind: sqs, retention: 1h", FAILING)).toMatchObject({ deliveries: 120, expired: 1 });
  });

  test("a redrive gives dead letters a new life, in which poison is still poison", () => {
    const queue = "kind: sqs, consumers: 9, maxReceives: 2, poison: 10%, redrive: {at: 1h}";
    const result = outcome(queue, { count: 5000, top: outage("for: 10m") });
    expectWithin(result.deadLetters, 500, 0.12);
    expect(result).toMatchObject({
      redriven: 5000,
      completed: 5000 - result.deadLetters,
      deliveries: 15000 + result.deadLetters,
    });
  });

  test("the drain begins when a recovery ends, as when an outage does", () => {
    const drain = (db, top) =>
      outcome("kind: sqs, consumers: 5", { duration: "10m", traffic: "kind: even, rate: 5/s", db, top }).drainTime;
    expectWithin(drain("", outage("at: 60.1s, for: 60s")), 30, 0.01);
    expectWithin(drain("recovery: {duration: 60s}", outage("at: 60.1s")), 30, 0.01);
  });

  test("a backlog drains in its size ÷ the spare capacity", () => {
    const parts = { traffic: "kind: even, rate: 6/s", top: "faults: {kind: pause, target: db, at: 1m, for: 100s}" };
    const queue = "kind: sqs, consumers: 10, latency: 1s, visibilityTimeout: 1h";
    expectWithin(outcome(queue, parts).drainTime, 600 / (10 - 6), 0.03);
    expect(outcome(queue, { ...parts, duration: "4m" }).lowerBounds).toContain("queues.q.drainTime");
  });
});

test("a retried publish makes two messages of one action", () => {
  const { metrics } = run(`
    duration: 1m
    clients: {app: {traffic: {kind: burst, count: 10}, calls: {q: {network: 1s, timeout: 1500ms, retry: {attempts: 2}}}}}
    queues: {q: {kind: sqs, calls: {db: {}}}}
    services: {db: {workers: 1, latency: 1ms, sideEffect: true}}`);
  expect(metrics).toMatchObject({
    "queues.q.produced": 20,
    duplicates: 10,
    failedButCommitted: 10,
    "services.db.amplification": 2,
  });
});

test.each([
  ["kind: sqs, delay: 16m", "delay: SQS allows a message delay of at most 15m"],
  ["kind: sqs, visibilityTimeout: 13h", "visibilityTimeout: SQS allows a visibility timeout of at most 12h"],
  ["kind: sqs, retention: 15d", "retention: SQS keeps"],
  ["kind: sqs, retryDelay: {by: delay, backoff: {kind: fixed, base: 1h}}", "at most 15m"],
  ["kind: sqs, retryDelay: {backoff: {kind: exponential, base: 1s}}", "at most 12h"],
  ["kind: kafka, retryTopics: [10m, 1m]", "retryTopics.1: this delay is shorter"],
  ["kind: kafka, retryTopics: [60]", "retryTopics.0: 60 needs a unit"],
])("%s is refused", (queue, text) => {
  expect(read(scenario(queue)).problems).toEqual([expect.stringContaining(text)]);
});
