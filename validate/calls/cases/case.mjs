export const outage = (status, retryAfterMs) => ({ kind: "outage", status, retryAfterMs });
export const BLACKHOLE = { kind: "blackhole" };

/**
 * A case is a real `caller`, maybe behind a real `proxy`, each with the `policy` that stands for it in a scenario.
 * - `steps`: `count` calls (1) in turn, after `pauseMs`, while the provider has `fault` (none)
 * - `slotMs`: the simulated time given to each call
 * - `lingerMs`: how long to go on counting attempts after the caller has its result
 * - `luck`: pins the real library's jitter
 * - `timed`: its counts need a machine that keeps up
 * - `column`: its place in the table of answers; other cases have a `name` and get a row each
 * - `knownDifference`: the `real` and `simulated` attempts, where the docs say that the model differs
 */
export function defineCase({ servers = 1, fault, ...keys }) {
  return {
    provider: { instances: servers, workers: Infinity, queueLimit: Infinity, workMs: [1, 1] },
    steps: [{ fault }],
    slotMs: 30_000,
    subject: (keys.proxy ?? keys.caller).policy.preset ?? keys.caller.driver.name,
    ...keys,
  };
}
