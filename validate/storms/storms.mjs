import {
  AWS_ADAPTIVE,
  AWS_STANDARD,
  AXIOS_RETRY,
  configured,
  GOT,
  GRPC,
  HAPROXY_ON_503,
  KY,
  NGINX_ON_503,
} from "../callers.mjs";

/**
 * Rates are low and service times are long timers, so that two cores keep up. Faults start and end between arrivals,
 * where a millisecond decides nothing.
 */
function defineStorm({ provider, ...keys }) {
  return {
    faults: [],
    slo: { success: 0.9, latencyMs: 2000 },
    provider: { instances: 1, queueLimit: Infinity, ...provider },
    ...keys,
  };
}

function herd(jitter) {
  return {
    caller: configured(
      KY,
      { retry: { delay: () => 8000, jitter } },
      { retry: { backoff: { kind: "fixed", base: "8s" }, jitter: jitter ? "full" : "none" } },
    ),
    provider: { workers: 40, queueLimit: 10, workMs: [450, 550] },
    seconds: 25,
    perSecond: 25,
    burst: { count: 450, atMs: 3000, overMs: 1500 },
  };
}

const slowDatabase = {
  caller: configured(
    AWS_STANDARD,
    { requestHandler: { requestTimeout: 1000, throwOnRequestTimeout: true, httpAgent: { maxSockets: Infinity } } },
    { timeout: "1s" },
  ),
  provider: { workers: 10, workMs: [180, 220] },
  seconds: 26,
  perSecond: 30,
  faults: [{ kind: "slowdown", factor: 10, atMs: 7010, forMs: 3000 }],
};

export const STORMS = [
  {
    id: "herd",
    title: "A herd without jitter",
    setUp:
      "450 extra operations arrive over 1.5 s at a provider that serves 80 a second and queues 10. " +
      "ky retries twice, 8 s apart, so the herd comes back whole.",
    ...herd(false),
  },
  {
    id: "herd-jitter",
    title: "The same herd with full jitter",
    setUp: "As before, with ky's `jitter: true`.",
    ...herd(true),
  },
  {
    id: "collapse",
    title: "A collapse that outlasts its trigger",
    setUp:
      "A provider at 60% of its capacity is ten times slower for 3 s. The AWS SDK times out after 1 s. " +
      "Each operation makes a new client, so the retry quota never runs out.",
    ...slowDatabase,
    clientPerOperation: true,
  },
  {
    id: "budget",
    title: "The same, cured by a budget",
    setUp: "As before, with one client for all operations, so that they share its retry quota.",
    ...slowDatabase,
  },
  {
    id: "haproxy",
    title: "Two layers: got through HAProxy",
    setUp: "A 5 s outage. got makes 3 attempts, and HAProxy with `retry-on 503` makes 4 of each.",
    caller: GOT,
    proxy: HAPROXY_ON_503,
    provider: { workers: 10, queueLimit: 10, workMs: [180, 220] },
    seconds: 18,
    perSecond: 30,
    faults: [{ kind: "outage", atMs: 4015, forMs: 5000 }],
  },
  {
    id: "nginx",
    title: "Two layers: axios-retry through nginx",
    setUp:
      "Three servers with short queues are ten times slower for 10 s. axios-retry makes 4 attempts, " +
      "and nginx with `http_503` tries every server for each.",
    caller: AXIOS_RETRY,
    proxy: NGINX_ON_503,
    provider: { instances: 3, workers: 6, queueLimit: 2, workMs: [360, 440] },
    seconds: 20,
    perSecond: 30,
    faults: [{ kind: "slowdown", factor: 10, atMs: 3015, forMs: 10_000 }],
  },
  {
    id: "grpc",
    title: "gRPC's retry throttling",
    setUp: "Two 3 s outages. 100 tokens at a ratio of 0.5 have not come back in full when the second begins.",
    caller: configured(
      GRPC,
      { retryThrottling: { maxTokens: 100, tokenRatio: 0.5 } },
      { budget: { kind: "grpc", maxTokens: 100, tokenRatio: 0.5, checked: "after-wait" } },
    ),
    provider: { workers: 10, workMs: [180, 220] },
    seconds: 18,
    perSecond: 30,
    faults: [
      { kind: "outage", atMs: 3015, forMs: 3000 },
      { kind: "outage", atMs: 11_015, forMs: 3000 },
    ],
  },
  {
    id: "adaptive",
    title: "The AWS SDK's adaptive mode",
    setUp:
      "The provider answers 429 for just 200 ms. The SDK's rate limiter then holds traffic back for seconds. " +
      "An operation is good within 500 ms here.",
    slo: { success: 0.9, latencyMs: 500 },
    caller: AWS_ADAPTIVE,
    provider: { workers: 30, workMs: [180, 220] },
    seconds: 17,
    perSecond: 40,
    faults: [{ kind: "outage", status: 429, atMs: 4262, forMs: 200 }],
  },
].map(defineStorm);
