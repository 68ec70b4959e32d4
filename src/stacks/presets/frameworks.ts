import type { Preset } from "./preset.js";

export const grpc = {
  name: "grpc",
  summary: "gRPC has no default policy, so this is the example in its design: UNAVAILABLE (503), without throttling",
  version: "gRFC A6 since August 2024; @grpc/grpc-js 1.14.7",
  source: "grpc/proposal: A6-client-retries.md; @grpc/grpc-js: retrying-call.js",
  evidence: "measured",
  notModelled: [
    "Transparent retries of calls that never reached the application.",
    "Pushback, which Retry-After stands for here, also restarts the backoff and can forbid a retry.",
    "The limit of 5 on maxAttempts.",
  ],
  policy: {
    retry: {
      attempts: 4,
      on: [503, "connection"],
      backoff: { kind: "exponential", base: "100ms", cap: "1s" },
      jitter: { kind: "proportional", spread: "20%" },
      retryAfter: "obey",
    },
  },
} satisfies Preset;

export const resilience4j = {
  name: "resilience4j",
  summary: "Resilience4j's Retry around its CircuitBreaker, so the breaker counts each attempt",
  version: "2.4.0",
  source: "resilience4j/resilience4j: RetryConfig, CircuitBreakerConfig, CircuitBreakerStateMachine",
  evidence: "read",
  notModelled: [
    "It acts on exceptions, and every failure is taken to throw one.",
    "TimeLimiter, Bulkhead and RateLimiter.",
  ],
  policy: {
    retry: {
      attempts: 3,
      on: ["4xx", "5xx", "timeout", "connection", "refused"],
      backoff: { kind: "fixed", base: "500ms" },
    },
    breaker: {
      kind: "rate",
      failureRate: "50%",
      calls: 100,
      slowAfter: "1m",
      openFor: "1m",
      probes: 10,
      on: ["4xx", "5xx", "timeout", "connection"],
    },
  },
} satisfies Preset;

const DOTNET_TRANSIENT = ["5xx", 408, 429, "timeout", "connection"];

const dotnetStandard: Preset = {
  name: "dotnet-standard",
  summary: ".NET's AddStandardResilienceHandler, on Polly v8",
  version: "Polly 8.7.0",
  source: "dotnet/extensions: HttpStandardResilienceOptions.cs; App-vNext/Polly: RetryHelper.cs",
  evidence: "read",
  notModelled: ["The limit of 1,000 also counts calls that are waiting to retry; here it counts attempts in flight."],
  policy: {
    timeout: "10s",
    deadline: "30s",
    retry: {
      attempts: 4,
      on: DOTNET_TRANSIENT,
      backoff: { kind: "exponential", base: "2s" },
      jitter: "polly",
      retryAfter: "obey",
    },
    breaker: { kind: "rate", failureRate: "10%", window: "30s", openFor: "5s", probes: 1, on: DOTNET_TRANSIENT },
    bulkhead: { limit: 1000 },
  },
};

const urllib3: Preset = {
  name: "urllib3",
  summary: "A urllib3 pool that was given no Retry; backoff.base is its backoff_factor",
  version: "2.7.0",
  source: "urllib3/urllib3: util/retry.py",
  evidence: "read",
  notModelled: [
    "413, 429 and 503 are retried if they carry Retry-After: add them to retry.on if yours do.",
    "A POST is retried only if it was never sent.",
  ],
  policy: {
    retry: {
      attempts: 4,
      on: ["timeout", "connection"],
      backoff: { kind: "immediate-first", base: "0s", cap: "2m" },
      retryAfter: { kind: "obey", cap: "6h" },
    },
  },
};

export const FRAMEWORK_PRESETS: readonly Preset[] = [grpc, resilience4j, dotnetStandard, urllib3];
