import { parse } from "yaml";
import { collecting } from "../../../src/input/error.js";
import { runOnce } from "../../../src/model/simulation.js";
import { parseScenario } from "../../../src/scenario/load.js";
import { explain } from "../../../src/study/explain/explain.js";

/** Takes YAML or data, with no `version`. */
export function load(input, options = {}) {
  const written = { version: 1, duration: "100s", ...(typeof input === "string" ? parse(input) : input) };
  return parseScenario(JSON.stringify(written, null, 1), options);
}

/** Random scenarios can contradict themselves. Those give nothing. */
export function loadIfSound(input) {
  return collecting([], () => load(input));
}

export function explained(input, options = {}) {
  return explain(load(input), options);
}

export function simulated(input, options = {}) {
  const { scenario, strategies } = load(input);
  return runOnce(scenario, { seed: 1, strategies, ...options }).metrics;
}

const flow = (text) => parse(`{${text}}`);

/** `app` calls `api`, which calls `db`. Each part is the inside of a YAML mapping. */
export function chain({ outer = "", inner = "", client = "", api = "", db = "", top = "", traffic = "" }) {
  const service = { workers: "unlimited", latency: "1ms" };
  return {
    clients: {
      app: {
        traffic: flow(traffic || "kind: even, rate: 100/s, until: 1s"),
        calls: { api: flow(outer) },
        ...flow(client),
      },
    },
    services: { api: { ...service, calls: { db: flow(inner) }, ...flow(api) }, db: { ...service, ...flow(db) } },
    ...flow(top),
  };
}
