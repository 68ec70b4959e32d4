import { expect } from "vitest";
import { parse } from "yaml";
import { mapping, readField } from "../../src/fields/structure.js";
import { contradictions } from "../../src/model/checks/contradictions.js";
import { referenceProblems } from "../../src/model/checks/references.js";
import { scenarioKeys } from "../../src/model/scenario.js";
import { runOnce } from "../../src/model/simulation.js";
import { BUILT_IN_STRATEGIES } from "../../src/policy/strategies.js";

const field = mapping(scenarioKeys(BUILT_IN_STRATEGIES));

/** Takes YAML or data, with no `version`. */
export function read(input) {
  const written = { version: 1, ...(typeof input === "string" ? parse(input) : input) };
  const { value, problems } = readField(field, written);
  problems.push(...referenceProblems(written));
  if (problems.length === 0) problems.push(...contradictions(value, BUILT_IN_STRATEGIES));
  return { scenario: value, problems: problems.map(({ path, message }) => `${path.join(".")}: ${message}`) };
}

export function run(input, options = {}) {
  const { scenario, problems } = read(input);
  if (problems.length > 0) throw new Error(problems.join("\n"));
  return runOnce(scenario, { seed: 1, ...options });
}

/** One client, `app`, calling one service, `db`, with no network time. Each part is the inside of a YAML mapping. */
export function hop({
  duration = "100s",
  traffic = "kind: burst, count: 1",
  client = "",
  call = "",
  service = "",
  top = "",
}) {
  const flow = (text) => parse(`{${text}}`);
  return {
    duration,
    clients: {
      app: { traffic: [traffic].flat().map(flow), calls: { db: { network: "0ms", ...flow(call) } }, ...flow(client) },
    },
    services: { db: { workers: "unlimited", latency: "10ms", ...flow(service) } },
    ...flow(top),
  };
}

export const CALL = "clients.app.calls.db";

export function hopMetrics(parts, seed = 1) {
  return run(hop(parts), { seed }).metrics;
}

export function meanOverSeeds(seeds, measure) {
  let total = 0;
  for (let seed = 1; seed <= seeds; seed++) total += measure(seed);
  return total / seeds;
}

/** The times, in seconds, at which attempts set out for any service. */
export function sendTimes(input) {
  const times = [];
  run(input, { observe: (world) => world.sites.at(0).sent.push(() => times.push(world.queue.nowUs / 1e6)) });
  return times;
}

export function expectWithin(actual, expected, share) {
  expect(actual).toBeGreaterThanOrEqual(expected * (1 - share));
  expect(actual).toBeLessThanOrEqual(expected * (1 + share));
}
