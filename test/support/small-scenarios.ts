import { parseScenario } from "../../src/index.js";

/** Half of all attempts fail, each on its own, so three attempts give 1.75x and 87.5% success. */
export const FLAKY = `version: 1
name: flaky
duration: 20s
clients:
  app:
    traffic: { kind: poisson, rate: 100/s }
    calls:
      server:
        retry: { attempts: 3 }
services:
  server: { workers: unlimited, latency: 10ms, errorRate: 50% }
`;

/** 100 operations a second, evenly spaced, and an outage from 10 s to 20 s. */
export const OUTAGE = `version: 1
name: outage
duration: 40s
clients:
  app:
    traffic: { kind: even, rate: 100/s }
    calls:
      server:
        retry: { attempts: 3 }
services:
  server: { workers: unlimited, latency: 10ms }
faults:
  - { kind: outage, target: server, at: 10s, for: 10s }
`;

export const flaky = (set: Record<string, unknown> = {}, more = "") =>
  parseScenario(FLAKY + more, { file: "flaky.yaml", set });

export const outage = (set: Record<string, unknown> = {}, more = "") =>
  parseScenario(OUTAGE + more, { file: "outage.yaml", set });

/** A run with only the given metrics. */
export const runOf = (seed: number, metrics: Record<string, number | null>, rest = {}) => ({
  seed,
  metrics,
  lowerBounds: [],
  ending: "recovered",
  downtime: [],
  incident: null,
  warnings: [],
  ...rest,
});
