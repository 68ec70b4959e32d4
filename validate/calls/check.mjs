import { isDeepStrictEqual } from "node:util";
import { gapsOf, times } from "../arithmetic.mjs";
import { LONGEST, SHORTEST } from "../real/luck.mjs";
import { makeRealCalls } from "./real.mjs";

/** A timer may fire a little early, and sampling stops just short of a range's ends. */
export const EARLY_MS = 5;
/** A real gap also holds a round trip and the library's own work. */
export const LATE_MS = 30;
export const GAP_TRIES = 3;

/** The attempts and the result of every call must be the same, and so must the attempts at each server. */
export async function checkCounts(host, setup, simulated) {
  const calls = await makeRealCalls(host, setup);
  const arrivals = calls.flatMap((call) => call.arrivals);
  const { instances } = setup.provider;
  const atServer = (server) => arrivals.filter(({ instance }) => instance === server).length;
  const real = {
    attempts: calls.map((call) => call.arrivals.length),
    succeeded: calls.map((call) => call.succeeded),
    byServer: instances > 1 ? times(instances, atServer) : undefined,
  };
  const known = isDeepStrictEqual({ real: real.attempts, simulated: simulated.attempts }, setup.knownDifference);
  return { setup, real, simulated, known, passed: isDeepStrictEqual(real, simulated) };
}

/**
 * With its jitter pinned at each end the library must land on that end of the simulated range, and left free it must
 * land inside.
 */
export async function checkGaps(host, setup, ranges) {
  const within = (from, to) => ranges.map((range) => [range[from] - EARLY_MS, range[to] + LATE_MS]);
  const shortest = measureGaps(host, setup, SHORTEST, within("leastMs", "leastMs"));
  const longest = measureGaps(host, setup, LONGEST, within("mostMs", "mostMs"));
  const free = measureGaps(host, setup, undefined, within("leastMs", "mostMs"));
  const measured = await Promise.all([shortest, longest, free]);
  const [shortestMs, longestMs, freeMs] = measured.map(({ gapsMs }) => gapsMs);
  return { setup, ranges, shortestMs, longestMs, freeMs, passed: measured.every(({ passed }) => passed) };
}

/** A busy machine makes calls late but does not make a wrong wait right, so a miss is measured again. */
async function measureGaps(host, setup, luck, bounds) {
  for (let tries = 1; ; tries++) {
    const [{ arrivals }] = await makeRealCalls(host, setup, luck);
    const gapsMs = gapsOf(arrivals.map(({ atMs }) => atMs));
    const passed =
      gapsMs.length === bounds.length &&
      bounds.every(([from, to], retry) => from <= gapsMs[retry] && gapsMs[retry] <= to);
    if (passed || tries === GAP_TRIES) return { gapsMs, passed };
  }
}
