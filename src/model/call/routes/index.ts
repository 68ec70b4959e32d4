import { leastBusy } from "./least-busy.js";
import { randomRoute } from "./random.js";
import { roundRobin } from "./round-robin.js";
import type { Route } from "./route.js";

export const ROUTES: readonly Route[] = [roundRobin, randomRoute, leastBusy];
