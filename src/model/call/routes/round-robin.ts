import type { Route } from "./route.js";

/** Each caller instance takes turns by itself, starting from a different instance than its neighbour. */
export const roundRobin: Route = {
  kind: "round-robin",
  create({ service, callers }) {
    const turns = new Int32Array(callers);
    for (let caller = 0; caller < callers; caller++) turns[caller] = caller;
    return (caller) => {
      const instance = turns[caller] < service.instances ? turns[caller] : turns[caller] % service.instances;
      turns[caller] = instance + 1;
      return instance;
    };
  },
};
