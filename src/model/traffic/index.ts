import { type Field, list, required } from "../../fields/structure.js";
import type { Path } from "../../kernel/problem.js";
import type { Micros } from "../../kernel/time.js";
import { type Chosen, choiceField, strategyFor } from "../../policy/strategy.js";
import type { World } from "../engine/world.js";
import { burstTraffic } from "./burst.js";
import { closedTraffic } from "./closed.js";
import { rampTraffic } from "./ramp.js";
import { replayTraffic } from "./replay.js";
import type { Load, Sink, TrafficStrategy } from "./source.js";
import { evenTraffic, poissonTraffic } from "./steady.js";

const OPEN_TRAFFIC: readonly TrafficStrategy[] = [
  poissonTraffic,
  evenTraffic,
  burstTraffic,
  rampTraffic,
  replayTraffic,
];
const TRAFFIC = [...OPEN_TRAFFIC, closedTraffic];

export const clientTrafficKey: Field<Chosen[]> = required(
  list(choiceField(TRAFFIC, {})),
  "Where operations come from.",
);
/** A producer waits for no answer, so it cannot be a closed loop. */
export const producerTrafficField: Field<Chosen[]> = list(choiceField(OPEN_TRAFFIC, {}));

export function loadOf(source: Chosen, durationUs: Micros): Load {
  return strategyFor(TRAFFIC, source).load(source, durationUs);
}

export function startTraffic(world: World, owner: Path, sources: readonly Chosen[], sink: Sink): void {
  for (const [index, source] of sources.entries()) {
    strategyFor(TRAFFIC, source).create(source, { world, path: [...owner, "traffic", index], sink });
  }
}
