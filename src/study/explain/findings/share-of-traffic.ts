import type { Scope } from "../../../model/call/spec.js";
import { callsAt, statesOf } from "../amplification.js";
import type { Hop } from "../call-graph.js";
import type { Layer } from "../layers.js";
import { about, type Evidence } from "./rule.js";

/** The calls that each of a layer's budgets or breakers sees, at most, while every attempt fails. */
export interface ShareOfTraffic {
  readonly states: number;
  readonly perSecond: number;
  /** On top, in bursts. */
  readonly burst: number;
  readonly inWords: string;
}

/** Undefined where there is no traffic, or no bound on it. */
export function shareOfTraffic(
  { sources, reaches }: Evidence,
  hop: Hop,
  layer: Layer,
  scope: Scope,
): ShareOfTraffic | undefined {
  const states = statesOf(hop, scope);
  const [perSecond, burst] = (["rate", "burst"] as const).map(
    (per) => callsAt(layer, sources, reaches.worstOnce, per) / states,
  );
  if (perSecond + burst === 0 || perSecond + burst === Infinity) return undefined;
  const calls = perSecond > 0 ? `${about(perSecond)} calls a second` : `${about(burst)} calls in all`;
  const inWords =
    states === 1 ? `It sees at most ${calls}` : `There are ${states} of them, and each sees at most ${calls}`;
  return { states, perSecond, burst, inWords };
}
