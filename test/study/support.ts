import { parseScenario } from "../../src/index.js";

export const RATE = "clients.app.traffic.0.rate";
export const ATTEMPTS = "clients.app.calls.server.retry.attempts";

/** The server can do 100 a second. A long pause fills its queue far past the timeout, so every attempt is retried. */
export const STORM = `version: 1
name: storm
duration: 90s
clients:
  app:
    traffic: [{ kind: poisson, rate: 20/s }]
    calls:
      server:
        timeout: 1s
        retry: { attempts: 4 }
services:
  server: { workers: 2, latency: 20ms, queue: { limit: 1000 } }
faults:
  - { kind: slowdown, target: server, at: 10s, for: 40s, factor: 100 }
`;

export const storm = (set: Record<string, unknown> = {}, more = "") =>
  parseScenario(STORM + more, { file: "storm.yaml", set });
