import { ms } from "./library.mjs";

/** The `clients` and `services` that stand for a set-up, with further keys for the client, its call and the provider. */
export function systemOf({ caller, proxy, provider: spec }, { client, call, provider }) {
  const via = proxy && { proxy: { ...proxy.policy, proxy: true } };
  const capacity = {
    instances: spec.instances,
    workers: countOrUnlimited(spec.workers),
    queue: { limit: countOrUnlimited(spec.queueLimit) },
  };
  return {
    clients: { app: { ...client, calls: { provider: { ...caller.policy, via, ...call } } } },
    services: { provider: { ...capacity, ...provider } },
  };
}

export function faultOf({ retryAfterMs, ...fault }, atMs, forMs) {
  const retryAfter = retryAfterMs === undefined ? undefined : ms(retryAfterMs);
  return { ...fault, target: "provider", at: ms(atMs), for: ms(forMs), retryAfter };
}

/** Attempts a second at the provider, for each step of a timeline. */
export function providerLoad({ series }) {
  return series["services.provider.firstAttempts"].map(
    (rate, step) => rate + series["services.provider.retries"][step],
  );
}

function countOrUnlimited(count) {
  return count === Infinity ? "unlimited" : count;
}
