import { randomStream } from "../../src/kernel/random.js";

/**
 * A scenario, as a user would write it, that mixes every feature at random. Traffic and faults stop early and all
 * waits are bounded, so a sound model is empty by the end. A few contradict themselves, and the checks refuse those.
 */
export function randomScenario(seed) {
  const random = randomStream(seed, ["scenario"]);
  const int = (low, high) => low + Math.floor(random() * (high - low + 1));
  const pick = (...choices) => choices[int(0, choices.length - 1)];
  const maybe = (chance, make) => (random() < chance ? make() : {});
  const ms = (low, high) => `${int(low, high)}ms`;
  const percent = (low, high) => `${int(low, high)}%`;
  const time = (high) =>
    pick(
      "0ms",
      "10ms",
      ms(1, high),
      { kind: "exponential", mean: ms(1, high) },
      { kind: "lognormal", p50: "5ms", p99: ms(5, 5 + high) },
    );
  const header = () => maybe(0.4, () => ({ retryAfter: pick(ms(0, 500), { every: "1s" }, { at: "2s" }) }));
  const waits = () =>
    maybe(0.7, () => ({
      backoff: { kind: pick("fixed", "linear", "exponential"), base: ms(0, 100), cap: "300ms" },
      jitter: pick("none", "equal", "full", "decorrelated", "proportional", { kind: "additive", max: "20ms" }),
    }));
  const retry = () => ({
    attempts: int(1, 3),
    ...waits(),
    ...maybe(0.3, () => ({ on: ["5xx", "4xx", "timeout", "connection", "refused"] })),
    retryAfter: pick("ignore", "obey", "jitter", "longer"),
    owner: random() < 0.15,
    unsafeWrites: pick("retry", "retry", "never"),
  });

  const gates = (scopes) => ({
    ...maybe(0.4, () => ({
      budget: {
        ...pick(
          { kind: "ratio", floor: "1/s" },
          { kind: "tokens", size: 9, perSuccess: 0.2 },
          { kind: "concurrency" },
          { kind: "grpc" },
          { kind: "guard", streak: 1 },
        ),
        scope: pick(...scopes),
      },
    })),
    ...maybe(0.35, () => ({
      breaker: {
        ...pick(
          { kind: "consecutive", failures: int(1, 4) },
          { kind: "rate", calls: 6, slowAfter: "40ms" },
          { kind: "rate", window: "1s", minimumCalls: 3 },
        ),
        scope: pick(...scopes),
        openFor: ms(10, 900),
        probes: pick(1, 3, "unlimited"),
        retriesOnly: random() < 0.2,
        ...maybe(0.4, () => ({ ramp: { steps: ["10%", "50%"], every: "200ms" } })),
      },
    })),
    ...maybe(0.2, () => ({ bulkhead: { limit: int(1, 20), scope: pick(...scopes) } })),
    ...maybe(0.15, () => ({ throttle: { kind: "adaptive", window: "2s" } })),
  });

  const layer = (scopes) => ({
    ...(random() < 0.2 ? { hedge: { after: ms(0, 9), attempts: int(2, 3) } } : { retry: retry() }),
    ...pick(
      { timeout: pick("10ms", ms(10, 400)) },
      { deadline: ms(10, 900) },
      { timeout: ms(10, 200), deadline: ms(10, 900) },
    ),
    ...gates(scopes),
  });

  const serviceNames = Array.from({ length: int(1, 4) }, (_, index) => `s${index}`);
  const scaled = new Set(serviceNames.filter(() => random() < 0.25));
  const hasQueue = random() < 0.35;
  const callPaths = [];

  function callsTo(owner, targets, least) {
    const names = Array.from({ length: targets.length === 0 ? 0 : int(least, 2) }, (_, index) => `c${index}`);
    const calls = names.map((name) => {
      const to = pick(...targets);
      const fansOut = !scaled.has(to) && random() < 0.3;
      const scopes = fansOut ? ["call", "target", "fleet"] : ["call", "fleet"];
      const call = {
        to,
        network: time(5),
        ...layer(scopes),
        ...(fansOut
          ? { route: "all", join: pick("all", "quorum", "best-effort") }
          : { route: pick("round-robin", "random", "least-busy") }),
        ...maybe(0.25, () => ({
          via: { sidecar: { ...layer(scopes), proxy: random() < 0.5, outlivesCaller: random() < 0.3 } },
        })),
        ...maybe(fansOut || to === "q" ? 0 : 0.25, () => ({
          ejection: { failures: 2, for: "300ms", maxShare: "70%" },
        })),
        ...pick({}, {}, {}, { optional: true }, { fallback: true }),
        probability: pick(1, 1, 0.5),
        cancel: random() < 0.35,
        propagateDeadline: random() < 0.2,
        idempotencyKey: pick("none", "once", "per-submission", "per-call", "per-attempt"),
      };
      if (call.retry && random() < 0.7) callPaths.push(`${owner}.calls.${name}`);
      else if (call.retry) call.retry.instance = pick("other", "same", "next");
      return [name, call];
    });
    return { calls: Object.fromEntries(calls), parallel: random() < 0.4 };
  }

  function service(name, index) {
    const caller = callsTo(`services.${name}`, serviceNames.slice(index + 1), 0);
    return {
      instances: int(1, 4),
      workers: int(1, 12),
      latency: time(40),
      queue: {
        limit: int(3, 60),
        order: pick("fifo", "lifo"),
        maxWait: pick("none", "50ms"),
        dropAbandoned: random() < 0.2,
      },
      ...caller,
      ...maybe(0.5, () => ({ errorRate: percent(0, 50), errors: { 500: 0.4, 429: 0.2, 400: 0.2, connection: 0.2 } })),
      ...maybe(0.4, () => ({ recovery: { duration: ms(1, 1500), tolerance: "20/s", setback: ms(0, 20) } })),
      ...maybe(0.15, () => ({ contention: "optimistic", latencyPerInFlight: "1ms" })),
      ...maybe(caller.calls.c0 ? 0.3 : 0, () => ({ cache: { hitRate: "60%", entries: 30 } })),
      ...maybe(0.2, () => ({ rateLimit: { rate: "40/s", ...pick({}, { window: "500ms" }), ...header() } })),
      ...maybe(0.2, () => ({ shed: { above: int(4, 30), retriesAbove: 3, ...header() } })),
      ...maybe(0.2, () => ({ rejectionCost: ms(1, 5) })),
      ...maybe(0.2, () => ({ warmup: { duration: "1s" } })),
      ...maybe(0.25, () => ({ crash: { above: int(2, 4), downFor: ms(1, 300) } })),
      ...maybe(scaled.has(name) ? 0.6 : 0, () => ({
        autoscale: { max: 6, target: "20%", every: "1s", delay: "500ms", scaleInAfter: "1s" },
      })),
      ...maybe(0.4, () => ({
        sideEffect: { keyLifetime: pick("100ms", "1h"), whileRunning: pick("conflict", "run") },
      })),
      ...maybe(0.2, () => ({ logs: {}, billing: { prices: ["lambda", "cloudwatch-logs"], memory: "1GB" } })),
    };
  }

  const openTraffic = () =>
    pick(
      { kind: pick("poisson", "even"), rate: `${int(5, 80)}/s`, until: "4s" },
      { kind: "burst", count: int(1, 150), at: ms(0, 2000), over: pick("0s", "1s") },
      {
        kind: "ramp",
        points: [
          { at: "0s", rate: "0/s" },
          { at: "3s", rate: "90/s" },
        ],
        until: "4s",
      },
    );
  const client = (name) => ({
    instances: int(1, 3),
    traffic: [
      openTraffic(),
      ...(random() < 0.3 ? [{ kind: "closed", users: int(1, 6), think: ms(20, 200), until: "4s" }] : []),
    ],
    ...callsTo(`clients.${name}`, hasQueue ? [...serviceNames, "q"] : serviceNames, 1),
    ...maybe(0.3, () => ({ resubmit: { after: time(500), limit: int(0, 2) } })),
    ...maybe(0.25, () => ({ attemptBudget: int(1, 4) })),
  });
  const queue = () => ({
    ...pick(
      {
        kind: "sqs",
        visibilityTimeout: ms(5, 900),
        delay: pick("0s", "50ms"),
        maxReceives: int(1, 4),
        ...maybe(0.5, () => ({ retryDelay: waits() })),
      },
      {
        kind: "kafka",
        partitions: int(1, 6),
        retry: { attempts: int(1, 3), ...waits() },
        retryTopics: pick([], ["100ms", "1s"]),
      },
    ),
    retention: "1m",
    traffic: openTraffic(),
    consumers: int(1, 4),
    latency: time(pick(30, 600)),
    poison: percent(0, 20),
    ...maybe(0.4, () => ({ redrive: { at: "5s" } })),
    ...callsTo("queues.q", serviceNames, 0),
  });

  const services = Object.fromEntries(serviceNames.map((name, index) => [name, service(name, index)]));
  const window = () => ({ at: ms(0, 3000), for: ms(1, 2000) });
  function fault() {
    const target = pick(...serviceNames);
    if (services[target].cache && random() < 0.3) return { kind: "flush", target, at: "1s" };
    const kind = pick(
      { kind: "outage", ...header() },
      { kind: "blackhole" },
      { kind: "slowdown", factor: int(2, 20) },
      { kind: "errors", rate: percent(10, 100), ...header() },
      { kind: "lost-replies", rate: "50%", ...pick({}, { status: 504 }) },
      { kind: "capacity-loss", share: pick("50%", "100%") },
      { kind: "pause" },
    );
    return { ...kind, target, ...window(), ...pick({}, { instances: 1 }) };
  }
  function action() {
    const target = pick(...serviceNames);
    if (scaled.has(target))
      return { kind: "scale", target, at: ms(0, 3000), instances: int(1, 5), workers: int(1, 12) };
    if (callPaths.length === 0 || random() < 0.4)
      return { kind: "throttle", target, ...window(), ...pick({ admit: "30%" }, { rate: "20/s" }) };
    return {
      kind: "policy",
      target: pick(...callPaths),
      at: ms(0, 3000),
      retry: retry(),
      timeout: "80ms",
      ...gates(["call"]),
    };
  }

  return {
    version: 1,
    duration: "3m",
    services,
    clients: Object.fromEntries(["a", "b"].slice(0, int(1, 2)).map((name) => [name, client(name)])),
    queues: hasQueue ? { q: queue() } : {},
    faults: Array.from({ length: int(0, 4) }, fault),
    actions: Array.from({ length: int(0, 2) }, action),
    ...maybe(0.2, () => ({
      alerts: { retries: { on: "retry-rate", above: "1%" }, slow: { on: "latency", above: "50ms" } },
    })),
  };
}
