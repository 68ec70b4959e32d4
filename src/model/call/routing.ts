import type { RetrySpec } from "../../policy/retry.js";
import { strategyFor } from "../../policy/strategy.js";
import type { CallSite } from "../engine/call-site.js";
import type { Service } from "../engine/service.js";
import type { CallId } from "../engine/tables.js";
import { installEjection } from "./ejection.js";
import { ROUTES } from "./routes/index.js";
import type { CallSpec } from "./spec.js";

/** Has a site pick an instance for each attempt: by its route, around ejected instances, or as its retry says. */
export function installRouting(
  site: CallSite,
  service: Service,
  spec: CallSpec,
  retryGoesTo: RetrySpec["instance"],
  callers: number,
): void {
  const { world } = service;
  const { calls } = world;
  const isEjected = spec.ejection && installEjection(site, service, spec.ejection, callers);
  if (service.instanceSlots === 1) return;
  const random = world.random([...site.path, "route"]);
  const pick = strategyFor(ROUTES, { kind: spec.route }).create({ site, service, callers, random });

  function byRoute(call: CallId): number {
    const caller = calls.callerInstance[call];
    let instance = pick(caller, 0);
    // Bounded, because scaling in can leave only ejected instances.
    for (let skipped = 1; isEjected?.(caller, instance) && skipped <= 20 * service.instances; skipped++) {
      instance = pick(caller, skipped);
    }
    return instance;
  }

  const step = retryGoesTo === "next" ? 1 : 0;
  site.route =
    retryGoesTo === "any"
      ? byRoute
      : (call) =>
          calls.attempts[call] === 1 ? byRoute(call) : (calls.targetInstance[call] + step) % service.instances;
}
