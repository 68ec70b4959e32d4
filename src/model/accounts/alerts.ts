import { OK } from "../../fields/status.js";
import { defaulted, type Field, kinds, required } from "../../fields/structure.js";
import { duration, positiveDuration, ratio, share } from "../../fields/values.js";
import { type Micros, SECOND } from "../../kernel/time.js";
import { sum } from "../../metrics/arithmetic.js";
import { Users } from "../client/users.js";
import { statusOf } from "../engine/outcome.js";
import type { World } from "../engine/world.js";

export interface AlertSpec {
  on: "retry-rate" | "error-rate" | "latency";
  /** A share, or for latency a duration. */
  above: number;
  percentile?: number;
  window: Micros;
  for: Micros;
}

const timing = {
  window: defaulted(positiveDuration, "1m", "The time over which the signal is measured, checked each second."),
  for: defaulted(duration, "0s", "How long it must stay above before the alert fires."),
};

export const alertField: Field<AlertSpec> = kinds(
  [
    ["retry-rate", { above: required(ratio, "Retries for each call, over all layers."), ...timing }],
    ["error-rate", { above: required(share, "The share of ended operations that failed."), ...timing }],
    [
      "latency",
      {
        above: required(positiveDuration, "The latency of ended operations, failed ones included."),
        percentile: defaulted(share, "99%", "The percentile that is watched."),
        ...timing,
      },
    ],
  ],
  "on",
);

/** Running totals, whose growth over the window is compared: it fires when hits > threshold × events. */
interface Signal {
  hits(): number;
  events(): number;
  readonly threshold: number;
}

function signalOf(world: World, { on, above, percentile = 0 }: AlertSpec): Signal {
  if (on === "retry-rate") {
    return {
      hits: () => sum(world.sites.map((site) => site.retryCount)),
      // A layer under `via` repeats its outer layer's calls.
      events: () => sum(world.sites.map((site) => (site.path.at(-2) === "calls" ? site.callCount : 0))),
      threshold: above,
    };
  }
  const users = world.part(Users);
  let hits = 0;
  world.operationEnded.push((operation, outcome) => {
    const tookUs = world.queue.nowUs - world.requests.startedAtUs[operation];
    if (on === "latency" ? tookUs > above : statusOf(outcome) !== OK) hits++;
  });
  return {
    hits: () => hits,
    events: () => users.endedGood + users.endedBad,
    threshold: on === "latency" ? 1 - percentile : above,
  };
}

/** Returns what tells when it first fired, in seconds, or null. */
function watch(world: World, spec: AlertSpec): () => number | null {
  const signal = signalOf(world, spec);
  const seconds = Math.ceil(Math.min(spec.window, world.scenario.duration) / SECOND);
  const [pastHits, pastEvents] = [new Float64Array(seconds), new Float64Array(seconds)];
  let place = 0;
  let aboveSinceUs = Infinity;
  let firedAt: number | null = null;
  world.secondEnded.push(() => {
    if (firedAt !== null) return;
    const { nowUs } = world.queue;
    const [hits, events] = [signal.hits(), signal.events()];
    // Before the window is full, it is as if the time before the run had the same traffic and no trouble.
    const windowEvents = (events - pastEvents[place]) * Math.max(1, spec.window / nowUs);
    const above = hits - pastHits[place] > signal.threshold * windowEvents + 1e-9;
    [pastHits[place], pastEvents[place]] = [hits, events];
    place = (place + 1) % seconds;
    aboveSinceUs = above ? Math.min(aboveSinceUs, nowUs) : Infinity;
    if (nowUs - aboveSinceUs >= spec.for) firedAt = nowUs / SECOND;
  });
  return () => firedAt;
}

export function installAlerts(world: World): void {
  const alerts = Object.entries(world.scenario.alerts).map(([name, spec]) => ({
    name,
    spec,
    firedAt: watch(world, spec),
  }));
  world.reporters.push(({ metrics, lowerBounds }) => {
    for (const { name, spec, firedAt } of alerts) {
      const own = firedAt();
      metrics[`alerts.${name}.fired`] = own === null ? 0 : 1;
      metrics[`alerts.${name}.firedAt`] = own;
      const others = alerts.filter((other) => other.spec.on !== spec.on);
      if (others.length === 0) continue;
      const firstOther = Math.min(...others.map((other) => other.firedAt() ?? Infinity));
      metrics[`alerts.${name}.lead`] = own === null ? null : Math.min(firstOther, world.queue.nowUs / SECOND) - own;
      if (own !== null && firstOther === Infinity) lowerBounds.push(`alerts.${name}.lead`);
    }
  });
}
