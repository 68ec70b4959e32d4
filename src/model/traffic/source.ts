import { defaulted, type Keys, type ValuesOf } from "../../fields/structure.js";
import { duration, orNever } from "../../fields/values.js";
import type { Path, Problem } from "../../kernel/problem.js";
import { NONE } from "../../kernel/rows.js";
import { Sampler, wholeUs } from "../../kernel/sampler.js";
import type { Micros } from "../../kernel/time.js";
import type { Strategy } from "../../policy/strategy.js";
import type { World } from "../engine/world.js";

/** What traffic flows into: a client, or a queue. */
export interface Sink {
  readonly instances: number;
  /** `user` is a number for `userLeft`, or NONE. */
  arrive(instance: number, user: number): void;
  /** Registers who is told when a closed loop's user has a final answer. Returns that loop's `user` number. */
  onUserLeft(listener: (instance: number) => void): number;
}

export interface TrafficContext {
  readonly world: World;
  readonly path: Path;
  readonly sink: Sink;
}

/** What a source will send, worked out without running it. */
export interface Load {
  /** Operations in the whole run; 0 for a closed loop, where that depends on the answers. */
  readonly total: number;
  /** Its highest steady rate, a second; for a closed loop, that with instant answers. 0 for a burst. */
  readonly peakRate: number;
  /** Operations that arrive together: a burst's count, or a closed loop's users. */
  readonly herd: number;
  /** Whether its rate changes while it flows. */
  readonly varies?: boolean;
  /** When it flows steadily, so that a gap between arrivals is not quiet time. */
  readonly streams: readonly { readonly fromUs: Micros; readonly untilUs: Micros }[];
}

export interface TrafficStrategy<Options extends Keys = Keys> extends Strategy<TrafficContext, void, Options> {
  load(options: ValuesOf<Options>, durationUs: Micros): Load;
}

export function defineTraffic<Options extends Keys>(strategy: TrafficStrategy<Options>): TrafficStrategy {
  return strategy as TrafficStrategy;
}

export const fromAndUntil = {
  from: defaulted(duration, "0s", "When it starts."),
  until: defaulted(orNever(duration), "none", "When it stops; at the end of the run if left out."),
};

export function untilBeforeFrom({ from, until }: { from: Micros; until: Micros }): Problem[] {
  return until <= from ? [{ path: ["until"], message: "until must be later than from" }] : [];
}

/**
 * Sends arrivals at the times that `fill` writes, which rise and may end in Infinity. Independent arrivals pick
 * their instance at random, so that each instance has a Poisson stream of its own; the others take turns.
 */
export function sendArrivals(
  { world, path, sink }: TrafficContext,
  spread: "random" | "in turn",
  untilUs: Micros,
  fill: (timesUs: Float64Array) => void,
): void {
  const { queue } = world;
  const times = new Sampler(fill);
  const random = spread === "random" && sink.instances > 1 ? world.random([...path, "instance"]) : undefined;
  let turn = -1;

  function nextGapUs(): Micros {
    const gapUs = wholeUs(times.nextExactUs() - queue.nowUs);
    return queue.nowUs + gapUs < untilUs ? gapUs : Infinity;
  }

  const arrival = queue.on(path, () => {
    let gapUs: Micros;
    do {
      if (++turn === sink.instances) turn = 0;
      sink.arrive(random ? (random() * sink.instances) | 0 : turn, NONE);
      gapUs = nextGapUs();
    } while (gapUs === 0);
    queue.after(gapUs, arrival, 0);
  });
  queue.after(nextGapUs(), arrival, 0);
}
