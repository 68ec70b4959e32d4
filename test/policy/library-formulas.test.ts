import { DefaultRateLimiter } from "@smithy/core/retry";
import { ExponentialBackoff } from "cockatiel";
import { afterEach, expect, test, vi } from "vitest";
import { readField } from "../../src/fields/structure.js";
import { randomStream } from "../../src/kernel/random.js";
import { createWait, newRetry, retryField } from "../../src/policy/retry.js";
import { BUILT_IN_STRATEGIES } from "../../src/policy/strategies.js";
import { cubicThrottle } from "../../src/policy/throttle/cubic.js";

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

/** The waits of one call, in ms, after each of these statuses. */
function waitsMs(written, statuses, random = () => 0.5) {
  const { value } = readField(retryField(BUILT_IN_STRATEGIES), written);
  const wait = createWait(value, BUILT_IN_STRATEGIES, random, []);
  const retry = newRetry();
  return statuses.map((status) => wait(Object.assign(retry, { number: retry.number + 1, status })) / 1000);
}

test("by-status takes its base from the latest failure", () => {
  const backoff = { kind: "by-status", base: "50ms", baseAfter: "1s", cap: "5s" };
  expect(waitsMs({ backoff }, [503, 429, 503, 429])).toEqual([50, 2000, 200, 5000]);
});

test("immediate-first gives the waits that urllib3 documents for a factor of 0.1", () => {
  const backoff = { kind: "immediate-first", base: "100ms", cap: "1s" };
  expect(waitsMs({ backoff }, Array(5).fill(503))).toEqual([0, 200, 400, 800, 1000]);
});

test("bounded applies its bounds after the draw", () => {
  const written = {
    backoff: { kind: "exponential", base: "1s" },
    jitter: { kind: "proportional", below: "50%", min: "700ms", max: "3s" },
  };
  expect(waitsMs(written, Array(4).fill(503), () => 0)).toEqual([700, 1000, 2000, 3000]);
});

test("polly agrees with cockatiel's port of the formula, draw for draw", () => {
  vi.spyOn(Math, "random").mockImplementation(randomStream(1, []));
  const ours = randomStream(1, []);
  const written = { backoff: { kind: "exponential", base: "2s", cap: "30s" }, jitter: "polly" };
  for (let call = 0; call < 50; call++) {
    let theirs = new ExponentialBackoff({ initialDelay: 2000, maxDelay: 30_000 });
    for (const waitMs of waitsMs(written, Array(7).fill(503), ours)) {
      theirs = theirs.next();
      expect(Math.abs(waitMs - theirs.duration)).toBeLessThan(1);
    }
  }
});

test("polly stays at its cap however long it goes on", () => {
  const written = { backoff: { kind: "exponential", base: "1s", cap: "30s" }, jitter: "polly" };
  expect(new Set(waitsMs(written, Array(2000).fill(503), randomStream(1, [])).slice(30))).toEqual(new Set([30_000]));
});

test.each([5, 20])("cubic lets through what the AWS SDK's own limiter does, for %i callers", async (callers) => {
  // Callers in a closed loop, against a server that throttles beyond 20 a second for the first half minute.
  async function sentEachFiveSeconds(limiter) {
    vi.useFakeTimers({ now: 1000 });
    const { acquire, answered } = limiter();
    const sent = Array(12).fill(0);
    const inSecond = Array(62).fill(0);
    async function caller() {
      for (;;) {
        await acquire();
        const second = Math.floor(Date.now() / 1000);
        if (second > 60) return;
        sent[Math.floor((second - 1) / 5)]++;
        const throttled = ++inSecond[second] > 20 && second <= 30;
        await new Promise((resolve) => setTimeout(resolve, 50));
        answered(throttled);
      }
    }
    for (let i = 0; i < callers; i++) caller();
    await vi.advanceTimersByTimeAsync(60_000);
    vi.clearAllTimers();
    return sent;
  }
  const theirs = await sentEachFiveSeconds(() => {
    const limiter = new DefaultRateLimiter();
    return {
      acquire: () => limiter.getSendToken(),
      answered: (throttled) => limiter.updateClientSendingRate(throttled ? { errorType: "THROTTLING" } : {}),
    };
  });
  const ours = await sentEachFiveSeconds(() => {
    const clock = {
      get nowUs() {
        return Date.now() * 1000;
      },
    };
    const gate = cubicThrottle.create({}, { slots: 1, clock, random: randomStream(1, []) });
    return {
      async acquire() {
        for (let us = gate.delayUs(0); us > 0; us = gate.delayUs(0))
          await new Promise((resolve) => setTimeout(resolve, Math.ceil(us / 1000)));
      },
      answered: (throttled) => gate.attemptEnded(0, { status: throttled ? 429 : 200 }),
    };
  });
  expect(theirs[4]).toBeLessThan(theirs[11] / 3);
  for (const [index, count] of theirs.entries())
    expect(Math.abs(ours[index] - count)).toBeLessThanOrEqual(callers === 5 ? 0 : 3 + count * 0.02);
});
