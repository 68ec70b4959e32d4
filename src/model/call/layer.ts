import { quotient } from "../../metrics/arithmetic.js";
import type { RetrySpec } from "../../policy/retry.js";
import type { CallSite } from "../engine/call-site.js";
import type { World } from "../engine/world.js";
import { type InheritedDeadlines, installDeadline } from "./deadlines.js";
import { GATE_NAMES, installGate } from "./gates.js";
import { installHedging } from "./hedging.js";
import { RetryAfterHeaders } from "./retry-after.js";
import type { Fleet } from "./slots.js";
import type { GateSpecs, LayerSpec } from "./spec.js";

/** New settings for a layer from some time on. */
export interface PolicyChange extends GateSpecs {
  readonly at: number;
  readonly timeout?: number;
  readonly retry?: RetrySpec;
}

export interface LayerContext {
  readonly fleet: Fleet;
  readonly meanNetworkUs: number;
  readonly propagatesDeadline: boolean;
  readonly inheritedDeadlines: InheritedDeadlines | undefined;
  /** Whether a retry could repeat a side effect. */
  readonly unsafe: boolean;
  /** In order of time. */
  readonly changes: readonly PolicyChange[];
}

/** Gives a site the policy of one layer, now and as operators change it. */
export function installLayer(world: World, site: CallSite, spec: LayerSpec, context: LayerContext): void {
  const { changes, inheritedDeadlines } = context;
  const { hedge } = spec;
  let retry = hedge ? { ...spec.retry, attempts: hedge.attempts, on: hedge.on, backoff: null } : spec.retry;
  site.timeoutUs = spec.timeout;
  site.setRetry(retry);
  for (const change of changes) {
    world.queue.at(change.at, site.path, () => {
      site.timeoutUs = change.timeout ?? site.timeoutUs;
      retry = change.retry ?? retry;
      if (change.retry) site.setRetry(retry);
    });
  }

  const retries = [retry, ...changes.flatMap((change) => change.retry ?? [])];
  if (retries.some(({ retryAfter }) => retryAfter?.kind !== "ignore"))
    world.part(RetryAfterHeaders).readAt(site, context.meanNetworkUs);
  if (context.unsafe && retries.some(({ unsafeWrites }) => unsafeWrites === "never")) {
    site.retryVetoes.push({ tally: site.refusals.named("unsafeWrite"), allows: () => retry.unsafeWrites === "retry" });
  }
  if (spec.deadline < Infinity || inheritedDeadlines) {
    installDeadline(world, site, spec.deadline, context.propagatesDeadline, inheritedDeadlines);
  }
  if (hedge) installHedging(world, site, hedge.after);
  installGates(world, site, spec, context);
  reportSite(world, site);
}

/** A call keeps the gates that were in force when it started, so that each gate's counts stay balanced. */
function installGates(world: World, site: CallSite, spec: LayerSpec, { fleet, changes }: LayerContext): void {
  for (const name of GATE_NAMES) {
    const eras: PolicyChange[] = [{ ...spec, at: 0 }, ...changes.filter((change) => change[name] !== undefined)];
    if (eras.length === 1) {
      installGate(world, site, name, spec, fleet);
      continue;
    }
    const calls = world.calls.attach({ era: new Int32Array(0) });
    site.opened.push((call) => {
      calls.era[call] = eras.findLastIndex(({ at }) => at <= world.queue.nowUs);
    });
    for (const [index, era] of eras.entries()) {
      installGate(world, site, name, era, fleet, (call) => calls.era[call] === index);
    }
  }
}

function reportSite(world: World, site: CallSite): void {
  const prefix = site.path.join(".");
  world.reporters.push(({ metrics }) => {
    metrics[`${prefix}.calls`] = site.callCount;
    metrics[`${prefix}.attempts`] = site.attemptCount;
    metrics[`${prefix}.retries`] = site.retryCount;
    metrics[`${prefix}.amplification`] = quotient(site.attemptCount, site.callCount);
    metrics[`${prefix}.timeouts`] = site.timeoutCount;
    metrics[`${prefix}.failed`] = site.failureCount;
    for (const { name, count } of site.refusals.all) metrics[`${prefix}.refused.${name}`] = count;
  });
}
