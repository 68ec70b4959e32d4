import { stringify } from "yaml";

/** Text that means something to HTML, XML, Markdown, a terminal, a spreadsheet or a GitHub runner. */
export const AWKWARD =
  "=1+1 </script><img src=x onerror=alert(1)> \"q\" 'q' &amp; ]]> <!-- | \\| `` @octocat #1 ::error::x, 5%0A";
export const CONTROLS = "\u0000\u001b[31m\r\n::warning::y\u202e\uffff";

const retry = { attempts: 3 };

/** Every name is awkward. The service fails from 5 s to 10 s, so the first expectation does not hold. */
export function awkwardScenario(name = AWKWARD + CONTROLS) {
  const service = `<b>db</b> "|${CONTROLS}`;
  return stringify({
    version: 1,
    name,
    description: AWKWARD + CONTROLS,
    duration: "30s",
    seeds: 2,
    clients: {
      [AWKWARD]: {
        traffic: [{ kind: "even", rate: "50/s" }],
        calls: { call: { to: service, retry, breaker: { kind: "consecutive", failures: 50, openFor: "1s" } } },
      },
    },
    services: { [service]: { instances: 2, workers: 4, latency: "10ms" } },
    faults: [{ kind: "outage", target: service, at: "5s", for: "5s" }],
    variants: { [AWKWARD]: { "clients.*.calls.call.retry.attempts": 2 } },
    expect: ["effectiveDowntime < 1s", "recovered == 1"],
  });
}

/** Only shard 0 of 1,000 fails. */
export const THOUSAND_SHARDS = stringify({
  version: 1,
  duration: "60s",
  clients: { search: { traffic: [{ kind: "even", rate: "1/s" }], calls: { shard: { route: "all", retry } } } },
  services: { shard: { instances: 1000, workers: 4, latency: { kind: "exponential", mean: "10ms" } } },
  faults: [{ kind: "outage", target: "shard", instances: 1, at: "20s", for: "10s" }],
});

/** One second of a quiet day has 777 more requests than the rest. */
export const WHOLE_DAY = stringify({
  version: 1,
  duration: "24h",
  clients: {
    app: {
      traffic: [
        { kind: "even", rate: "1/s" },
        { kind: "burst", count: 777, at: "13h7m5s" },
      ],
      calls: { api: { retry } },
    },
  },
  services: { api: { workers: 20, latency: { kind: "exponential", mean: "50ms" } } },
  faults: [{ kind: "outage", target: "api", at: "6h", for: "40m" }],
});

/** A tree in which service n calls 3n + 1 to 3n + 3. Only the last one fails. */
export function manyServices(count = 200) {
  const services = Array.from({ length: count }, (_, n) => {
    const children = [1, 2, 3].map((offset) => 3 * n + offset).filter((child) => child < count);
    const calls = Object.fromEntries(children.map((child) => [`service-${child}`, { retry: { attempts: 2 } }]));
    return [`service-${n}`, { instances: 2, workers: 50, latency: { kind: "exponential", mean: "2ms" }, calls }];
  });
  return stringify({
    version: 1,
    duration: "20m",
    clients: { app: { traffic: [{ kind: "poisson", rate: "0.3/s" }], calls: { "service-0": {} } } },
    services: Object.fromEntries(services),
    faults: [{ kind: "outage", target: `service-${count - 1}`, at: "5m", for: "3m" }],
  });
}

/** A queue, logs and a bill. */
export const QUEUED = stringify({
  version: 1,
  duration: "2m",
  queues: {
    orders: {
      kind: "sqs",
      visibilityTimeout: "5s",
      maxReceives: 3,
      consumers: 8,
      traffic: [{ kind: "poisson", rate: "40/s" }],
      calls: { api: {} },
    },
  },
  services: { api: { workers: 8, latency: "50ms", logs: {}, billing: { prices: ["lambda"], memory: "1GB" } } },
  faults: [{ kind: "outage", target: "api", at: "20s", for: "20s" }],
});

/** It serves 100 requests a second, and three attempts keep it down after the fault from about 33 a second. */
export const TIPPY = stringify({
  version: 1,
  name: "tippy",
  duration: "90s",
  clients: { app: { traffic: [{ kind: "poisson", rate: "45/s" }], calls: { api: { timeout: "500ms", retry } } } },
  services: { api: { workers: 2, latency: "20ms" } },
  faults: [{ kind: "slowdown", target: "api", factor: 10, at: "10s", for: "5s" }],
  variants: { "one-attempt": { "clients.app.calls.api.retry.attempts": 1 } },
  expect: ["recovered == 1", "latency.p50 < 5s"],
});
