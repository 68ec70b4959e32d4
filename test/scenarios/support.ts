import { runOnce } from "../../src/model/simulation.js";
import { loadScenario, parseScenario } from "../../src/scenario/load.js";

/** The first seed of a bundled scenario, with its time series. */
export function runBundled(name, changes = {}) {
  return runOnce(loadScenario(name, changes).scenario, { seed: 1, timeline: true });
}

export function runText(text, set = {}, options = {}) {
  return runOnce(parseScenario(text, { set }).scenario, { seed: 1, timeline: true, ...options });
}

/** The points of a series from one second of the run up to another. */
export function between({ timeline }, name, from, until) {
  const points = timeline.series[name].slice(
    Math.round(from / timeline.stepSeconds),
    Math.round(until / timeline.stepSeconds),
  );
  if (points.length === 0) throw new RangeError(`${name} has no points from ${from} s until ${until} s`);
  return points;
}

export function average(values) {
  return values.reduce((total, value) => total + value, 0) / values.length;
}
