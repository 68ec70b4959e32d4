// Budgets and breakers: what a client remembers from one call to the next.
import { AWS_STANDARD, configured, GRPC } from "../../callers.mjs";
import { cockatiel } from "../../real/drivers/cockatiel.mjs";
import { opossum } from "../../real/drivers/opossum.mjs";
import { SHORTEST } from "../../real/luck.mjs";
import { defineCase, outage } from "./case.mjs";

const failing = (count, pauseMs) => ({ count, pauseMs, fault: outage(503) });
const healthy = (count, pauseMs) => ({ count, pauseMs });

// Calls that an open breaker refuses are never sent, so they end long before it probes, even on a busy machine.
const OPEN_MS = 3000;
const PAST_OPEN_MS = OPEN_MS + 200;
const breakerSteps = [healthy(2), failing(6), failing(3, PAST_OPEN_MS), healthy(3, PAST_OPEN_MS), failing(1)];

export const MEMORY_CASES = [
  {
    name: "quota: 20 calls get 503, 3 succeed, 1 gets 503, 1 succeeds, 2 get 503",
    caller: AWS_STANDARD,
    steps: [failing(20), healthy(3), failing(1), healthy(1), failing(2)],
  },
  {
    name: "quota: 55 calls get 429",
    caller: AWS_STANDARD,
    steps: [{ count: 55, fault: outage(429) }],
    luck: SHORTEST,
  },
  {
    name: "throttling (10 tokens, ratio 0.5): 4 calls fail, 9 succeed, 2 fail",
    caller: configured(
      GRPC,
      { retryThrottling: { maxTokens: 10, tokenRatio: 0.5 } },
      { budget: { kind: "grpc", maxTokens: 10, tokenRatio: 0.5, checked: "after-wait" } },
    ),
    steps: [failing(4), healthy(9), failing(2)],
  },
  {
    name: "1 retry around a breaker (5 in a row): opens, fails a probe, passes a probe",
    caller: {
      driver: cockatiel,
      options: { maxAttempts: 1, failures: 5, halfOpenAfter: OPEN_MS },
      policy: {
        retry: { attempts: 2, on: ["5xx", "refused"] },
        breaker: { kind: "consecutive", failures: 5, openFor: `${OPEN_MS}ms` },
      },
    },
    steps: breakerSteps,
    slotMs: 100,
  },
  {
    name: "breaker (over 50% of at least 4): opens, fails a probe, passes a probe",
    caller: {
      driver: opossum,
      options: {
        errorThresholdPercentage: 50,
        volumeThreshold: 4,
        resetTimeout: OPEN_MS,
        rollingCountTimeout: 600_000,
      },
      // opossum opens above its threshold, and the rate breaker at it.
      policy: {
        breaker: { kind: "rate", failureRate: "50.1%", minimumCalls: 4, window: "10m", openFor: `${OPEN_MS}ms` },
      },
    },
    steps: breakerSteps,
    slotMs: 100,
  },
].map(defineCase);
