import { simulateData } from "../simulated/library.mjs";
import { blocking, erlangResponse, expectedAttempts, fixedServiceResponse } from "./formulas.mjs";

export const CLOSED_FORM_TOLERANCE = 0.02;
const SEEDS = 20;
const OPERATIONS = 200_000;
const DRAIN_SECONDS = 30;
const SERVICE_RATE = 10;
const EXPONENTIAL = { kind: "exponential", mean: "100ms" };

/** Poisson traffic to `db`, through `layers` callers that each have the policy `call`. */
function system({ rate = 1000, operations = OPERATIONS, layers = 1, call = {}, ...db }) {
  const services = { db: { workers: "unlimited", latency: "1ms", ...db } };
  let calls = { db: { network: "0ms", ...call } };
  for (let layer = 1; layer < layers; layer++) {
    services[`tier${layer}`] = { workers: "unlimited", latency: "1ms", calls };
    calls = { [`tier${layer}`]: call };
  }
  const seconds = Math.round(operations / rate);
  const traffic = [{ kind: "poisson", rate: `${rate}/s`, until: `${seconds}s` }];
  return { duration: `${seconds + DRAIN_SECONDS}s`, clients: { app: { traffic, calls } }, services };
}

const attempts = (count) => ({ retry: { attempts: count } });
const bucket = (deposit) => ({ ...attempts("unlimited"), budget: { kind: "tokens", size: 100, [deposit]: 0.1 } });

// biome-ignore format: a table reads best a row to a line
const FORMS = [
  ["M/M/1 at 80% load", { rate: 8, workers: 1, latency: EXPONENTIAL }, { "latency.mean": 1 / (SERVICE_RATE - 8), "latency.p50": Math.LN2 / (SERVICE_RATE - 8) }],
  ["M/D/1 at 80% load", { rate: 8, workers: 1, latency: "100ms" }, { "latency.mean": fixedServiceResponse(8, SERVICE_RATE) }],
  ["M/M/5 at 70% load", { rate: 35, workers: 5, latency: EXPONENTIAL }, { "latency.mean": erlangResponse(35, SERVICE_RATE, 5) }],
  ["M/M/5/10 at 100% load", { rate: 50, workers: 5, queue: { limit: 5 }, latency: EXPONENTIAL }, { successRate: 1 - blocking(5, 5, 10) }],
  ["4 attempts, 50% errors", { call: attempts(4), errorRate: 0.5 }, { amplification: expectedAttempts(0.5, 4), successRate: 1 - 0.5 ** 4 }],
  ["2 layers of 3 attempts, 90% errors", { operations: 30_000, layers: 2, call: attempts(3), errorRate: 0.9 }, { amplification: expectedAttempts(0.9, 9), successRate: 1 - 0.9 ** 9 }],
  ["3 layers of 4 attempts, 100% errors", { rate: 10, operations: 2000, layers: 3, call: attempts(4), errorRate: 1 }, { amplification: 4 ** 3 }],
  ["Fan-out to 10, 10% errors", { operations: 30_000, instances: 10, call: { route: "all" }, errorRate: 0.1 }, { successRate: 0.9 ** 10 }],
  ["0.1 token a request, 50% errors", { call: bucket("perRequest"), errorRate: 0.5 }, { amplification: 1.1, successRate: 1.1 * 0.5 }],
  ["0.1 token a success, 50% errors", { call: bucket("perSuccess"), errorRate: 0.5 }, { amplification: 1 / (1 - 0.1 * 0.5) }],
];

export async function checkClosedForms() {
  const checks = [];
  for (const [name, parts, answers] of FORMS) {
    const { metrics } = await simulateData(system(parts), { seeds: SEEDS });
    for (const [metric, exact] of Object.entries(answers)) {
      const simulated = metrics[metric];
      checks.push({ name, metric, exact, simulated, passed: Math.abs(simulated / exact - 1) <= CLOSED_FORM_TOLERANCE });
    }
  }
  return checks;
}
