// The real side's figures, worked out from the definitions in docs/metrics.md. Nothing here uses the simulator's code.
import { times } from "../arithmetic.mjs";

export const WINDOW_SECONDS = 1;
const WINDOW_OPERATIONS = 20;

export function realMetrics({ operations, arrivalsMs }, { seconds, slo }) {
  const undecided = ({ startMs, endMs }) => endMs === undefined && seconds * 1000 - startMs < slo.latencyMs;
  const good = ({ succeeded, startMs, endMs }) => succeeded && endMs - startMs <= slo.latencyMs;
  const succeeded = operations.filter((operation) => operation.succeeded);

  let effectiveDowntime = 0;
  let down = false;
  for (let second = 0; second < seconds; second++) {
    const started = operations.filter(({ startMs }) => Math.floor(startMs / 1000) === second);
    if (started.length < WINDOW_OPERATIONS) throw new RangeError("a storm needs 20 operations in every second");
    const [needed, goodCount] = [slo.success * started.length - 1e-9, started.filter(good).length];
    // Where the undecided could still tip a window, it is as the one before it.
    if (goodCount >= needed) down = false;
    else if (goodCount + started.filter(undecided).length < needed) down = true;
    if (down) effectiveDowntime += WINDOW_SECONDS;
  }

  const perSecond = (timesMs) =>
    times(seconds, (second) => timesMs.filter((at) => Math.floor(at / 1000) === second).length);
  return {
    amplification: arrivalsMs.length / operations.length,
    successRate: succeeded.length / operations.filter((operation) => !undecided(operation)).length,
    effectiveDowntime,
    attempts: perSecond(arrivalsMs),
    goodput: perSecond(succeeded.map(({ endMs }) => endMs)),
  };
}
