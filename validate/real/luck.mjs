import { AsyncLocalStorage } from "node:async_hooks";

export const SHORTEST = 0;
export const LONGEST = 1 - 2 ** -20;

const pinned = new AsyncLocalStorage();
const random = Math.random;
Math.random = () => pinned.getStore() ?? random();

/**
 * Runs `work` with every Math.random in it giving `luck`, or as usual if that is undefined. The libraries draw their
 * jitter there, so this shows the very ends of a range, which a few free samples never would.
 */
export function withLuck(luck, work) {
  return pinned.run(luck, work);
}
