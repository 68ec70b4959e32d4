import type { Preset } from "./preset.js";

const RETRIED = [429, 500, 502, 503, 504, "timeout", "connection"];
const QUOTA = { kind: "tokens", size: 500, throttleCost: 5, perSuccess: 1, refund: true };
const THROTTLING_CODES =
  "Throttling that comes as a 400 or 503 with an error code, such as SlowDown: write it as a 429.";

const standard: Preset = {
  name: "aws-sdk-standard",
  summary: "AWS SDK for JavaScript v3, standard mode, with the defaults since November 2026",
  version: "@smithy/core 3.44.0",
  source: "@smithy/core: StandardRetryStrategy, DefaultRetryBackoffStrategy, retries-2026-config",
  evidence: "measured",
  notModelled: [THROTTLING_CODES, "DynamoDB's own defaults: 4 attempts, and a base of 25ms."],
  policy: {
    retry: {
      attempts: 3,
      on: RETRIED,
      backoff: { kind: "by-status", base: "50ms", cap: "20s", after: [429], baseAfter: "1s" },
      jitter: "full",
      retryAfter: { kind: "longer", extra: "5s" },
    },
    budget: { ...QUOTA, retryCost: 14 },
  },
};

const before2026: Preset = {
  name: "aws-sdk-standard-2025",
  summary: "AWS SDK for JavaScript v3, standard mode, with the defaults before November 2026",
  version: "@smithy/util-retry 4.2.5",
  source: "@smithy/util-retry: StandardRetryStrategy, defaultRetryBackoffStrategy, constants",
  evidence: "read",
  notModelled: [THROTTLING_CODES, "A bug up to 4.2.13, by which one success refills the whole quota."],
  policy: {
    retry: {
      attempts: 3,
      on: RETRIED,
      backoff: { kind: "by-status", base: "100ms", after: [429], baseAfter: "500ms" },
      jitter: { kind: "proportional", below: "100%", max: "20s" },
      retryAfter: { kind: "longer", cap: "20s" },
    },
    budget: { ...QUOTA, retryCost: 10 },
  },
};

const adaptive: Preset = {
  ...standard,
  name: "aws-sdk-adaptive",
  summary: "AWS SDK for JavaScript v3, adaptive mode: standard mode, and a limit on the send rate after a 429",
  source: "@smithy/core: AdaptiveRetryStrategy, DefaultRateLimiter",
  evidence: "read",
  notModelled: [...standard.notModelled, "Which of several waiting attempts gets the next send token."],
  policy: { ...standard.policy, throttle: { kind: "cubic" } },
};

export const AWS_PRESETS: readonly Preset[] = [standard, before2026, adaptive];
