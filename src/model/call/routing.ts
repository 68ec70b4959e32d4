import { NONE } from "../../kernel/rows.js";
import type { RetrySpec } from "../../policy/retry.js";
import { strategyFor } from "../../policy/strategy.js";
import type { CallSite } from "../engine/call-site.js";
import type { Service } from "../engine/service.js";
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

  if (retryGoesTo === "any" && !isEjected) {
    site.route = (call) => pick(calls.callerInstance[call], 0);
    return;
  }
  site.route = (call) => {
    const caller = calls.callerInstance[call];
    const tried = calls.attempts[call] > 1 && retryGoesTo !== "any" ? calls.targetInstance[call] : NONE;
    if (tried !== NONE && retryGoesTo === "same") return tried;
    const walks = tried !== NONE && retryGoesTo === "next";
    // Bounded, because no instance may be left that will do.
    for (let skipped = 0; ; skipped++) {
      const instance = walks ? (tried + 1 + skipped) % service.instances : pick(caller, skipped);
      if ((instance !== tried && !isEjected?.(caller, instance)) || skipped >= 20 * service.instances) return instance;
    }
  };
}
