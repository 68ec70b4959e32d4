import type { Preset } from "./preset.js";

const NO_POST = "POST and PATCH are not retried: set retry.attempts to 1 for those.";
const TOO_LARGE = "A 413 is retried if it carries Retry-After.";

const stripe: Preset = {
  name: "stripe",
  summary: "Stripe's Node library, whose two default waits are both exactly 500ms",
  version: "23.4.0",
  source: "stripe: RequestSender.js",
  evidence: "measured",
  notModelled: ["The Stripe-Should-Retry header, which can force or forbid a retry."],
  policy: {
    timeout: "80s",
    retry: {
      attempts: 3,
      on: ["5xx", 409, "timeout", "connection"],
      backoff: { kind: "exponential", base: "250ms", cap: "5s" },
      jitter: { kind: "proportional", below: "50%", min: "500ms" },
    },
    idempotencyKey: "per-call",
  },
};

const axiosRetry: Preset = {
  name: "axios-retry",
  summary: "axios-retry, which does not wait and does not retry a timeout",
  version: "4.5.0",
  source: "axios-retry: index.js",
  evidence: "measured",
  notModelled: [
    "POST and PATCH are retried only after a failed connection.",
    "The axios timeout spans all attempts: write it as deadline.",
  ],
  policy: { retry: { attempts: 4, on: ["5xx", 429, "connection"], retryAfter: "obey" } },
};

const got: Preset = {
  name: "got",
  summary: "got, for a GET",
  version: "14.6.6",
  source: "got: core/options.js, core/calculate-retry-delay.js",
  evidence: "measured",
  notModelled: [NO_POST, TOO_LARGE, "It gives up on a Retry-After that is longer than its request timeout."],
  policy: {
    retry: {
      attempts: 3,
      on: [408, 429, 500, 502, 503, 504, 521, 522, 524, "timeout", "connection"],
      backoff: { kind: "exponential", base: "1s" },
      jitter: { kind: "additive", max: "100ms" },
      retryAfter: "obey",
    },
  },
};

const ky: Preset = {
  name: "ky",
  summary: "ky, for a GET; it does not retry its own timeout",
  version: "1.14.3",
  source: "ky: core/Ky.js, utils/normalize.js",
  evidence: "measured",
  notModelled: [NO_POST, TOO_LARGE, "It reads Retry-After only on 413, 429 and 503."],
  policy: {
    timeout: "10s",
    retry: {
      attempts: 3,
      on: [408, 429, 500, 502, 503, 504, "connection"],
      backoff: { kind: "exponential", base: "300ms" },
      retryAfter: "obey",
    },
  },
};

const undici: Preset = {
  name: "undici",
  summary: "undici's RetryAgent, for a GET; it does not retry its own timeout",
  version: "7.30.5",
  source: "undici: lib/handler/retry-handler.js",
  evidence: "measured",
  notModelled: [NO_POST],
  policy: {
    timeout: "5m",
    retry: {
      attempts: 6,
      on: [429, 500, 502, 503, 504, "connection"],
      backoff: { kind: "exponential", base: "500ms", cap: "30s" },
      retryAfter: { kind: "obey", cap: "30s" },
    },
  },
};

const pRetry: Preset = {
  name: "p-retry",
  summary: "p-retry, whose ten retries take 17 minutes",
  version: "7.1.1",
  source: "p-retry: index.js",
  evidence: "measured",
  notModelled: ["It retries what the wrapped function throws, and every failure is taken to throw."],
  policy: {
    retry: {
      attempts: 11,
      on: ["4xx", "5xx", "timeout", "connection", "refused"],
      backoff: { kind: "exponential", base: "1s" },
    },
  },
};

export const NODE_LIBRARY_PRESETS: readonly Preset[] = [stripe, axiosRetry, got, ky, undici, pRetry];
