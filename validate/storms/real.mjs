import { mean, standardDeviation, times } from "../arithmetic.mjs";
import { nowMs, sleepUntil } from "../real/clock.mjs";
import { withRig } from "../real/rig.mjs";

const HEALTHY_CALLS = 200;
const HEALTHY_SPAN_MS = 1500;

/**
 * The one thing that the simulation takes from the real system: how long a worker is held when nothing is wrong.
 * It is measured on a provider of its own, and warms up the library on the way.
 */
export function measureServiceTime(host, storm) {
  const unhindered = { ...storm, provider: { ...storm.provider, workers: Infinity } };
  return withRig(host, unhindered, async (provider, newCaller) => {
    const call = newCaller();
    const originMs = nowMs();
    const calls = [];
    for (let made = 0; made < HEALTHY_CALLS; made++) {
      await sleepUntil(originMs + (made * HEALTHY_SPAN_MS) / HEALTHY_CALLS);
      calls.push(call());
    }
    await Promise.all(calls);
    const { serviceTimesMs } = await provider.takeLog();
    return { meanMs: mean(serviceTimesMs), sdMs: standardDeviation(serviceTimesMs) };
  });
}

function startTimesMs({ perSecond, burst, seconds }) {
  const steady = times(perSecond * seconds, (index) => (index * 1000) / perSecond);
  const herd = burst ? times(burst.count, (index) => burst.atMs + (index * burst.overMs) / burst.count) : [];
  return [...steady, ...herd].sort((a, b) => a - b);
}

/**
 * Starts each operation on schedule, however the others are faring. Gives the operations, and when each attempt
 * reached the provider, in milliseconds from the start. An operation with no `endMs` was unfinished.
 */
export function runRealStorm(host, storm) {
  return withRig(host, storm, async (provider, newCaller) => {
    const sharedCall = newCaller();
    // Simulated time starts on a whole second, and the AWS SDK measures its rate by the wall clock's half seconds.
    const originMs = nowMs() + 1100 - ((Date.now() + 100) % 1000);
    const onClock = ({ atMs, forMs, ...fault }) => ({
      ...fault,
      fromMs: originMs + atMs,
      untilMs: originMs + atMs + forMs,
    });
    await provider.setFaults(storm.faults.map(onClock));

    const operations = [];
    const calls = [];
    for (const startMs of startTimesMs(storm)) {
      await sleepUntil(originMs + startMs);
      const operation = { startMs, lateMs: nowMs() - originMs - startMs };
      operations.push(operation);
      const call = storm.clientPerOperation ? newCaller() : sharedCall;
      calls.push(call().then((succeeded) => Object.assign(operation, { succeeded, endMs: nowMs() - originMs })));
    }
    await sleepUntil(originMs + storm.seconds * 1000);
    const atTheEnd = structuredClone(operations);
    const { arrivals } = await provider.takeLog();

    // A 400 is never retried, so the stragglers end here and not during the next storm.
    await provider.setFaults([{ kind: "outage", status: 400, fromMs: 0, untilMs: Infinity }]);
    await Promise.all(calls);
    return { operations: atTheEnd, arrivalsMs: arrivals.map(({ atMs }) => atMs - originMs) };
  });
}
