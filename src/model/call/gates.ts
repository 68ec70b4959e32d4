import { statusTable, TRANSIENT_FAILURES } from "../../fields/status.js";

import { SECOND } from "../../kernel/time.js";
import { type BreakerState, breaker } from "../../policy/breaker/states.js";
import { bulkhead } from "../../policy/bulkhead.js";
import { type Gate, type GateContext, strategyFor } from "../../policy/strategy.js";
import type { CallSite } from "../engine/call-site.js";
import type { CallId } from "../engine/tables.js";
import type { World } from "../engine/world.js";
import { wireGate } from "./gate-wiring.js";
import { type Fleet, type Slots, slotsFor } from "./slots.js";
import type { GateSpecs } from "./spec.js";

export type GateName = keyof GateSpecs;

/** In the order in which they are asked. The throttle counts its own refusals, so it goes last. */
export const GATE_NAMES: readonly GateName[] = ["breaker", "bulkhead", "throttle", "budget"];

const MOST_LOGGED_CHANGES = 1000;

/** Counts and logs the changes of all breakers that a site has, or is given later. */
class BreakerLog {
  private readonly sites = new Map<CallSite, { opens: number; changes: number; openShare: number }>();
  private readonly world: World;

  constructor(world: World) {
    this.world = world;
  }

  listener(site: CallSite, slots: Slots): (slot: number, from: BreakerState, to: BreakerState) => void {
    const { world } = this;
    const call = site.path.join(".");
    const log = this.sites.get(site) ?? { opens: 0, changes: 0, openShare: 0 };
    if (!this.sites.has(site)) {
      this.sites.set(site, log);
      world.series.level(`${call}.breaker.openShare`, () => Math.min(1, Math.round(log.openShare * 1e9) / 1e9));
      world.reporters.push(({ metrics }) => {
        metrics[`${call}.breaker.opens`] = log.opens;
      });
    }
    const blocks = (state: BreakerState): number => (state === "open" || state === "half-open" ? 1 : 0);
    return (slot, from, state) => {
      if (state === "open") log.opens++;
      log.openShare += (blocks(state) - blocks(from)) / slots.count;
      if (!world.series.enabled || log.changes++ >= MOST_LOGGED_CHANGES) return;
      const callerInstance = slots.perCaller === 0 ? null : Math.floor(slot / slots.perCaller);
      const targetInstance = slots.perTarget === 0 ? null : slot % slots.perCaller;
      world.breakerChanges.push({ at: world.queue.nowUs / SECOND, call, callerInstance, targetInstance, state });
    };
  }
}

function createGate(world: World, site: CallSite, name: GateName, specs: GateSpecs, slots: Slots): Gate {
  const { strategies } = world;
  const context: GateContext = { slots: slots.count, clock: world.queue, random: world.random([...site.path, name]) };
  if (name === "bulkhead") return bulkhead(specs.bulkhead?.limit as number, slots.count);
  if (name === "breaker" && specs.breaker) {
    const rule = strategyFor(strategies.breakers, specs.breaker).create(specs.breaker, context);
    return breaker(specs.breaker, rule, context, world.part(BreakerLog).listener(site, slots));
  }
  const chosen = specs[name] as NonNullable<GateSpecs["budget"]>;
  return strategyFor(name === "budget" ? strategies.budgets : strategies.throttles, chosen).create(chosen, context);
}

/** Installs `specs[name]`, if it is set. */
export function installGate(
  world: World,
  site: CallSite,
  name: GateName,
  specs: GateSpecs,
  fleet: Fleet,
  governs?: (call: CallId) => boolean,
): void {
  const spec = specs[name];
  if (!spec) return;
  const slots = slotsFor(spec.scope, fleet);
  const failure = statusTable((name === "breaker" && specs.breaker?.on) || TRANSIENT_FAILURES.map(String));
  wireGate(world, site, createGate(world, site, name, specs, slots), { name, slots, failure, governs });
}
