import { INHERITED, type RequestId } from "../engine/tables.js";
import type { World } from "../engine/world.js";

/** What was used: at index 0 by requests that would have been made anyway, at 1 by those that retries caused. */
export type ByCause = Float64Array;

export function causeOf(world: World, request: RequestId): number {
  return world.requests.flags[request] & INHERITED ? 1 : 0;
}
