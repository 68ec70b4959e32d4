// The simulated side goes through the built library, as a user's program would.
import { parseScenario, simulate } from "../../dist/index.js";

export { defineBreaker } from "../../dist/index.js";

/** Simulates a scenario that is given as data. Plugins may keep state, so it stays on this thread. */
export function simulateData(scenario, { seeds = 1, seed = 1, plugins } = {}) {
  const loaded = parseScenario(JSON.stringify({ version: 1, ...scenario }), { plugins });
  return simulate(loaded, { seed, seeds, jobs: 1, control: false });
}

export function ms(value) {
  return `${value.toFixed(3)}ms`;
}
