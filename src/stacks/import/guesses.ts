// What no configuration file says: traffic, capacity, latency and the incident.
import { statusTable } from "../../fields/status.js";
import { parseDuration, writeDuration } from "../../fields/units.js";
import { MILLISECOND, SECOND } from "../../kernel/time.js";
import type { Written } from "../overlay.js";
import type { Failure } from "./values.js";

export const CALLER_INSTANCES = 4;
export const CALLS_PER_SECOND = 200;
/** With fewer, Envoy's default of 10% could eject none. */
const SERVICE_INSTANCES = 10;
const USUAL_MEDIAN_US = 40 * MILLISECOND;
const TAIL_FACTOR = 4;

/** Fast enough that a healthy run stays well inside the policy's own limits. */
function medianUsWithin({ timeout, deadline, bulkhead }: Written): number {
  const timeLimitsUs = [timeout, deadline].flatMap((limit) => (limit ? parseDuration(String(limit)) / 20 : []));
  const slots = (bulkhead as { limit: number } | undefined)?.limit ?? Infinity;
  const perCaller = CALLS_PER_SECOND / CALLER_INSTANCES;
  return Math.max(1, Math.floor(Math.min(USUAL_MEDIAN_US, ...timeLimitsUs, ((slots / 20) * SECOND) / perCaller)));
}

/** A service that the calls with these policies keep at most half busy. */
export function guessService(policies: readonly Written[]): Written {
  const medianUs = Math.min(...policies.map(medianUsWithin));
  return {
    instances: SERVICE_INSTANCES,
    workers: 2 * policies.length,
    latency: { kind: "lognormal", p50: writeDuration(medianUs), p99: writeDuration(TAIL_FACTOR * medianUs) },
  };
}

/** An outage that fails in a way that is retried, if anything is, so that the run shows the retries. */
export function guessFault(target: string, policies: readonly Written[]): Written {
  const retried = policies.flatMap(({ retry, hedge }) => ((hedge ?? retry) as { on?: Failure[] }).on ?? []);
  const when = { target, at: "30s", for: "20s" };
  if (statusTable(retried.map(String))[503] === 1) return { kind: "outage", ...when, status: 503 };
  const status = retried.includes("connection") ? "connection" : retried.find((each) => typeof each === "number");
  if (status === undefined && retried.includes("timeout")) return { kind: "blackhole", ...when };
  return { kind: "outage", ...when, status: status ?? 503 };
}
