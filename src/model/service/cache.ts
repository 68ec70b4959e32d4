import { OK } from "../../fields/status.js";
import { mapping, required } from "../../fields/structure.js";
import { count, share } from "../../fields/values.js";
import { quotient } from "../../metrics/arithmetic.js";
import { growthOf } from "../../metrics/series.js";
import type { Demand } from "../engine/demand.js";
import { PROCEED } from "../engine/outcome.js";
import type { Service } from "../engine/service.js";
import { INHERITED } from "../engine/tables.js";
import { Identity, TICKETS } from "../lineage/identity.js";

export const cacheField = mapping({
  hitRate: required(share, "The share of requests that hit when the cache is full, as it is at the start."),
  entries: required(count(1), "The entries that those hits are spread over. A miss that succeeds puts one back."),
});

/** One cache for all of a service's instances. */
export class Cache {
  /** What would miss even when it is full. */
  readonly misses: Demand;
  private entriesHeld: number;

  constructor(service: Service) {
    const { world, path } = service;
    const { hitRate, entries } = service.spec.cache as { hitRate: number; entries: number };
    this.misses = service.demand.scaled(1 - hitRate);
    this.entriesHeld = entries;
    const ticket = world.part(Identity).lottery([...path, "cache"]);
    const cacheable = hitRate * TICKETS;
    let [lookups, hits] = [0, 0];

    service.workChecks.push((request) => {
      const key = ticket(request);
      lookups++;
      if ((world.requests.flags[request] & INHERITED) === 0) this.misses.own += hitRate - (key < cacheable ? 1 : 0);
      if (key >= (cacheable * this.entriesHeld) / entries) return PROCEED;
      hits++;
      return OK;
    });
    service.commitChecks.push((request) => {
      if (ticket(request) < cacheable && this.entriesHeld < entries) this.entriesHeld++;
      return PROCEED;
    });

    const name = `${path.join(".")}.cacheHitRate`;
    const [newHits, newLookups] = [growthOf(() => hits), growthOf(() => lookups)];
    world.series.point(name, () => quotient(newHits(), newLookups()));
    world.reporters.push(({ metrics }) => {
      metrics[name] = quotient(hits, lookups);
    });
  }

  flush(share: number): void {
    this.entriesHeld = Math.round(this.entriesHeld * (1 - share));
  }
}
