// Envoy's limits on a cluster, whether they were written for Envoy or for Istio.
import { writeDuration } from "../../fields/units.js";
import { SECOND } from "../../kernel/time.js";
import type { Written } from "../overlay.js";
import { GATEWAY_ERRORS, NO_RESPONSE } from "./envoy-retry.js";
import type { Notes } from "./route.js";
import type { Setting } from "./setting.js";
import { configDuration, orNoLimit, percentage, wholeNumber, writePercent } from "./values.js";

export interface Pool {
  readonly connections: Setting;
  readonly pending: Setting;
  readonly requests: Setting;
  readonly http2: boolean;
}

/** The number of requests at which the pool overflows. `limitOf` gives a setting's value, or its default. */
export function poolLimit(pool: Pool, limitOf: (setting: Setting) => number, notes: Notes): Written {
  const [connections, pending, requests] = [pool.connections, pool.pending, pool.requests].map(limitOf);
  const connectionsBind = !pool.http2 && connections < requests;
  const limit = orNoLimit(connectionsBind ? connections + pending : requests);
  if (connectionsBind) {
    const overflow = limit < Infinity ? `, and refused beyond ${limit}, which counts the pending ones` : "";
    notes.notModelled(
      pool.connections,
      `over HTTP/1.1, requests wait for a connection; here they are sent at once${overflow}`,
    );
  } else {
    for (const setting of [pool.connections, pool.pending]) {
      if (limit < Infinity) notes.notModelled(setting, `the limit of ${limit} on active requests stands for the pool`);
      else if (orNoLimit(limitOf(setting)) < Infinity) notes.notModelled(setting);
    }
  }
  if (limit === 0) pool.requests.fail("a limit of 0 lets no request through, so there is nothing to simulate");
  return limit < Infinity ? { bulkhead: { limit } } : {};
}

export function concurrentRetries(percent: number, min: number): Written {
  return orNoLimit(min) < Infinity ? { budget: { kind: "concurrency", ratio: writePercent(percent), min } } : {};
}

/** A retry budget replaces the fixed limit on concurrent retries. */
export function retryBudget(percent: Setting, min: number, interval: Setting, fixed: Setting, notes: Notes): Written {
  if (fixed.present) notes.add("warning", fixed, "this has no effect, since the retry budget replaces it");
  if (interval.read(configDuration)) {
    notes.notModelled(interval, "it counts requests over that time; here the budget is a limit on concurrent retries");
  }
  return concurrentRetries(percent.read(percentage) ?? 20, min);
}

/** Failures in a row that eject a host; 0 where that rule is off. */
export interface Streaks {
  readonly any5xx: number;
  readonly gateway: number;
}

/** The keys that Envoy and Istio spell alike. */
export function outlierEjection(block: Setting, { any5xx, gateway }: Streaks, notes: Notes): Written {
  if (any5xx === 0 && gateway === 0) return {};
  const gatewayFirst = gateway > 0 && (any5xx === 0 || gateway < any5xx);
  if (gatewayFirst && any5xx > 0) notes.notModelled(block, `ejection after ${any5xx} other 5xx in a row`);
  notes.notModelled(block.get("interval"), "a host comes back when its time is up, not at the next sweep");
  const maxPercent = block.get("maxEjectionPercent");
  const percent = maxPercent.read(percentage) || 10;
  if (percent === 100) notes.notModelled(maxPercent, "ejecting every host; here one always stays");
  else if (!block.get("alwaysEjectOneHost").present) {
    const hosts = Math.ceil(100 / percent);
    notes.add(
      "assumed",
      maxPercent,
      `at least ${hosts} hosts. With fewer, Envoy ejects none, and the model ejects one`,
    );
  }
  const capUs = block.get("maxEjectionTime").read(configDuration);
  return {
    ejection: {
      failures: gatewayFirst ? gateway : any5xx,
      for: writeDuration(block.get("baseEjectionTime").read(configDuration) || 30 * SECOND),
      ...(capUs ? { cap: writeDuration(capUs) } : {}),
      maxShare: writePercent(percent),
      on: gatewayFirst ? GATEWAY_ERRORS : ["5xx", ...NO_RESPONSE],
    },
  };
}

export function countOr(setting: Setting, fallback: number): number {
  return setting.read(wholeNumber) ?? fallback;
}
