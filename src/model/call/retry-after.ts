import { either, type Field, isMapping, mapping, optional, ruled } from "../../fields/structure.js";
import { duration, positiveDuration } from "../../fields/values.js";
import type { Micros } from "../../kernel/time.js";
import type { CallSite } from "../engine/call-site.js";
import { RETRY_AFTER_SHIFT } from "../engine/outcome.js";
import type { World } from "../engine/world.js";

/** A delay, or an instant that is the same for everyone. */
export type RetryAfterSpec = Micros | { at?: Micros; every?: Micros };

const instant = ruled(
  mapping({
    at: optional(duration, "A fixed time in the run."),
    every: optional(positiveDuration, "The next multiple of this, as when a quota resets."),
  }),
  ({ at, every }) => ((at === undefined) === (every === undefined) ? [{ path: [], message: "give at or every" }] : []),
);

const retryAfterField: Field<RetryAfterSpec> = either<RetryAfterSpec>([duration, instant], (input) =>
  isMapping(input) ? instant : duration,
);

export const retryAfterKey = optional(
  retryAfterField,
  "The Retry-After header: a delay, {at: time} or {every: period}.",
);

/** The scenario's Retry-After headers. An answer carries one as a number in its outcome. */
export class RetryAfterHeaders {
  private readonly specs: RetryAfterSpec[] = [];
  private readonly world: World;

  constructor(world: World) {
    this.world = world;
  }

  /** The marks for an outcome that carries this header. */
  marksFor(spec: RetryAfterSpec | undefined): number {
    return spec === undefined ? 0 : this.specs.push(spec) << RETRY_AFTER_SHIFT;
  }

  /** Shows the header of each answer to the site's retry strategies. */
  readAt(site: CallSite, travelUs: Micros): void {
    site.settled.push((_call, _request, outcome) => {
      const header = outcome >> RETRY_AFTER_SHIFT;
      if (header > 0) site.retry.retryAfterUs = this.waitUs(this.specs[header - 1], travelUs);
    });
  }

  private waitUs(spec: RetryAfterSpec, travelUs: Micros): Micros {
    if (typeof spec === "number") return spec;
    const { nowUs } = this.world.queue;
    // The server named the period's end as it stood when the answer left.
    const { every = 0, at = (Math.floor(Math.max(0, nowUs - travelUs) / every) + 1) * every } = spec;
    return Math.max(0, at - nowUs);
  }
}
