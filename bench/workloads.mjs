import { generatedGraph } from "./generated-graph.mjs";

const exponential = (mean) => ({ kind: "exponential", mean });
const poisson = (perSecond) => [{ kind: "poisson", rate: `${perSecond}/s` }];
const doubling = (base, cap) => ({ kind: "exponential", base, cap });
const FLAKY = { workers: 200, errorRate: "20%" };

/** `steady`, changed in the named places. At size 10 it makes about five million calls. */
function steadyWith({ rate = 8000, seconds = 60, client, call, service, ...top } = {}) {
  return (size) => ({
    duration: `${seconds * size}s`,
    clients: {
      app: {
        traffic: poisson(rate),
        calls: { server: { network: "0ms", timeout: "1s", retry: { attempts: 4 }, ...call } },
        ...client,
      },
    },
    ...top,
    services: {
      server: { workers: 100, latency: exponential("10ms"), queue: { limit: 50000 }, ...service },
      ...top.services,
    },
  });
}

/** Here size scales the crowd, and so what is in flight: a million at size 10. */
function crowd(parts) {
  return (size) => {
    const users = 100_000 * size;
    const client = { instances: users, traffic: [{ kind: "burst", count: users }] };
    return { ...steadyWith({ client, ...parts(size) })(1), duration: "10m" };
  };
}

function queueDay(queue) {
  return (size) => ({
    duration: `${8640 * size}s`,
    queues: {
      jobs: { traffic: poisson(100), consumers: 24, poison: "0.1%", calls: { server: { timeout: "1s" } }, ...queue },
    },
    services: { server: { workers: 100, latency: exponential("50ms"), errorRate: "1%" } },
    faults: [{ kind: "outage", target: "server", at: "1h", for: "10m" }],
  });
}

const below = (to) => ({ [to]: { timeout: "1s", retry: { attempts: 3 } } });
const tier = (rest) => ({ workers: 400, latency: exponential("3ms"), ...rest });
const graph = (shape, seconds) => (size) => ({ duration: `${seconds * size}s`, ...generatedGraph(shape) });
const shards = (instances, call, client) =>
  steadyWith({
    rate: 8000 / instances,
    client,
    call: { route: "all", join: "best-effort", timeout: "100ms", ...call },
    service: { instances, workers: 8 },
    faults: [{ kind: "blackhole", target: "server", instances: instances * 0.15, at: "10s", for: "20s" }],
  });

/** Each gives a scenario at size 1, and at size 10 with ten times the work. */
export const WORKLOADS = {
  steady: steadyWith(),
  storm: steadyWith({ faults: [{ kind: "slowdown", target: "server", at: "10s", for: "5s", factor: 10 }] }),
  "network and lognormal times": steadyWith({
    call: { network: { kind: "normal", mean: "1ms", sd: "0.2ms" } },
    service: { latency: { kind: "lognormal", p50: "8ms", p99: "30ms" } },
  }),
  "closed loop": steadyWith({ client: { traffic: [{ kind: "closed", users: 8000, think: exponential("1s") }] } }),
  "ramp and measured percentiles": steadyWith({
    client: {
      traffic: [
        {
          kind: "ramp",
          points: [
            { at: "0s", rate: "7000/s" },
            { at: "30s", rate: "8000/s" },
          ],
        },
      ],
    },
    service: { latency: { kind: "percentiles", p50: "6ms", p90: "15ms", p99: "40ms" } },
  }),
  "recovery and resubmission": steadyWith({
    rate: 2000,
    client: { resubmit: { after: exponential("2s"), limit: 1 } },
    call: { retry: { attempts: 3, backoff: doubling("100ms", "5s"), jitter: "decorrelated" } },
    service: { recovery: { duration: "45s", tolerance: "1000/s", setback: "1ms" } },
    faults: [{ kind: "outage", target: "server", at: "1s" }],
  }),
  "three layers": steadyWith({
    rate: 3000,
    service: tier({ calls: below("middle") }),
    services: { middle: tier({ calls: below("store") }), store: tier({ errorRate: "10%" }) },
  }),
  "200 services, ten layers": graph({ seed: 1, layers: 10, width: 20, mixed: false }, 100),
  "the same with mixed routes, defences and side calls": graph({ seed: 1, layers: 10, width: 20 }, 50),
  "generated graph, 6 × 5": graph({ seed: 2, layers: 6, width: 5 }, 100),
  "generated graph, 3 × 40": graph({ seed: 3, layers: 3, width: 40 }, 240),
  "100 shards": shards(100),
  "1,000 shards": shards(1000),
  "1,000 shards, breaker each, 1,000 callers": shards(
    1000,
    { breaker: { kind: "consecutive", scope: "target" } },
    { instances: 1000 },
  ),
  "the same with rate breakers": shards(
    1000,
    { breaker: { kind: "rate", calls: 20, scope: "target" } },
    { instances: 1000 },
  ),
  "least-busy and ejection, 1,000 instances": steadyWith({
    call: { route: "least-busy", ejection: {} },
    service: { instances: 1000, workers: 2, errorRate: "20%" },
  }),
  "ratio budget": steadyWith({ call: { budget: { kind: "ratio" } }, service: FLAKY }),
  "token budget": steadyWith({ call: { budget: { kind: "tokens", size: 500, perSuccess: 0.2 } }, service: FLAKY }),
  "concurrency budget and bulkhead": steadyWith({
    call: { budget: { kind: "concurrency" }, bulkhead: { limit: 150 } },
    service: FLAKY,
  }),
  "rate breaker and adaptive throttle": steadyWith({
    call: { breaker: { kind: "rate", window: "10s" }, throttle: { kind: "adaptive" } },
    service: FLAKY,
  }),
  "100,000 callers, budget and breaker": steadyWith({
    client: { instances: 100_000 },
    call: { budget: { kind: "ratio" }, breaker: { kind: "rate" } },
    service: FLAKY,
  }),
  hedging: steadyWith({ call: { retry: {}, hedge: { after: "15ms" }, cancel: true }, service: { workers: 200 } }),
  "stacked presets": steadyWith({
    call: { retry: {}, preset: "aws-sdk-standard", via: { mesh: { preset: "istio" } } },
    service: FLAKY,
  }),
  "deadlines, cancellation, attempt budget": steadyWith({
    rate: 4000,
    client: { attemptBudget: 4 },
    call: { deadline: "30ms", propagateDeadline: true, cancel: true },
    service: tier({ calls: below("store") }),
    services: { store: tier({ errorRate: "20%" }) },
  }),
  "plug-ins": steadyWith({
    call: { retry: { attempts: 4, backoff: "squares" }, budget: "every-other", breaker: "leaky" },
    service: FLAKY,
  }),
  "cache, shedding, rate limit, autoscaling": steadyWith({
    call: { retry: { attempts: 3, retryAfter: "jitter" } },
    service: {
      cache: { hitRate: "80%", entries: 10000 },
      rateLimit: { rate: "8500/s", retryAfter: "50ms" },
      shed: { above: 120 },
      rejectionCost: "1ms",
      autoscale: { max: 4 },
      calls: below("store"),
    },
    services: { store: tier() },
  }),
  "idempotency keys": steadyWith({
    call: { idempotencyKey: "once" },
    service: { sideEffect: true },
    faults: [{ kind: "lost-replies", target: "server", rate: "5%" }],
  }),
  "billing, logs and alerts": steadyWith({
    service: { ...FLAKY, logs: {}, billing: { prices: ["lambda", "cloudwatch-logs"], memory: "1GB" } },
    logPipeline: { capacity: "9000/s" },
    alerts: { retries: { on: "retry-rate", above: "1%" }, slow: { on: "latency", above: "1s" } },
  }),
  "SQS, a day at 100/s": queueDay({ kind: "sqs", maxReceives: 5 }),
  "Kafka, a day at 100/s": queueDay({ kind: "kafka", retryTopics: ["1m", "10m", "60m"] }),
  "herd of a million clients": crowd((size) => ({
    call: { retry: { attempts: 8, backoff: doubling("1s", "30s"), jitter: "full" } },
    service: { workers: 100 * size },
    faults: [{ kind: "outage", target: "server", for: "10s" }],
  })),
  "million-deep queue": crowd(() => ({ call: { timeout: "5m" }, service: { queue: {} } })),
};
