import { mean, standardError } from "../arithmetic.mjs";
import { ms, simulateData } from "../simulated/library.mjs";

const SEEDS = 200;
/** Twenty figures are compared, so three would raise a false alarm about one time in twenty. */
const MOST_STANDARD_ERRORS = 4;

// That program's first ceiling is twice its base of 5ms, except under decorrelated jitter.
const exponential = (base) => ({ kind: "exponential", base, cap: "2s" });
const POLICIES = {
  "No backoff": {},
  Exponential: { backoff: exponential("10ms") },
  "Equal jitter": { backoff: exponential("10ms"), jitter: "equal" },
  "Full jitter": { backoff: exponential("10ms"), jitter: "full" },
  Decorrelated: { backoff: exponential("5ms"), jitter: "decorrelated" },
};

// Measured by running github.com/aws-samples/aws-arch-backoff-simulator at 66cb169, 200 times a row.
// Clients, policy, then write calls and completion time in ms, each with its standard error.
const REFERENCE = [
  [10, "No backoff", [51.0, 0.3], [381, 2]],
  [10, "Exponential", [50.8, 0.3], [3470, 94]],
  [10, "Equal jitter", [42.3, 0.2], [715, 12]],
  [10, "Full jitter", [39.0, 0.2], [466, 8]],
  [10, "Decorrelated", [37.7, 0.2], [434, 6]],
  [100, "No backoff", [2422.1, 2.1], [2032, 3]],
  [100, "Exponential", [1853.7, 4.0], [63278, 264]],
  [100, "Equal jitter", [812.5, 0.5], [6648, 44]],
  [100, "Full jitter", [795.9, 0.5], [4906, 36]],
  [100, "Decorrelated", [1002.5, 2.0], [4586, 44]],
];

/** Of an attempt's four messages, the first and last are the network, and the middle two are the record's latency. */
function contention(clients, policy) {
  const network = { kind: "normal", mean: "10ms", sd: "2ms" };
  const latency = { kind: "normal", mean: "20ms", sd: ms(2 * Math.SQRT2) };
  const record = { network, retry: { attempts: "unlimited", on: [409], ...policy } };
  return {
    duration: "2m",
    clients: { writers: { traffic: [{ kind: "burst", count: clients }], calls: { record } } },
    services: { record: { workers: "unlimited", latency, contention: "optimistic" } },
  };
}

function compared([referenceMean, referenceError], values) {
  const simulated = { mean: mean(values), error: standardError(values) };
  const allowed = MOST_STANDARD_ERRORS * Math.hypot(referenceError, simulated.error);
  const reference = { mean: referenceMean, error: referenceError };
  return { reference, simulated, passed: Math.abs(simulated.mean - referenceMean) <= allowed };
}

export async function checkAwsBackoff() {
  const checks = [];
  for (const [clients, policy, referenceCalls, referenceMs] of REFERENCE) {
    const { runs } = await simulateData(contention(clients, POLICIES[policy]), { seeds: SEEDS });
    const perSeed = (metric, scale) => runs.map(({ metrics }) => metrics[metric] * scale);
    const calls = compared(referenceCalls, perSeed("attempts", 1));
    const completionMs = compared(referenceMs, perSeed("lastSuccessAt", 1000));
    checks.push({ clients, policy, calls, completionMs, passed: calls.passed && completionMs.passed });
  }
  return checks;
}
