import { setTimeout as sleep } from "node:timers/promises";

/** The machine's monotonic clock, so the provider's process and the callers' agree on it. */
export function nowMs() {
  return Number(process.hrtime.bigint()) / 1e6;
}

/** Node's timers can fire a millisecond early, which would move an operation into the window before its own. */
export async function sleepUntil(atMs) {
  while (nowMs() < atMs) await sleep(atMs - nowMs());
}
