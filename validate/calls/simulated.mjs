import { gapsOf, sum, times } from "../arithmetic.mjs";
import { defineBreaker, ms, simulateData } from "../simulated/library.mjs";
import { faultOf, providerLoad, systemOf } from "../simulated/scenario.mjs";

const SAMPLED_CALLERS = 5000;

/** Each call gets a slot of time to itself, so one step of the timeline holds just its attempts. */
export async function simulateCalls(setup) {
  const { steps, slotMs } = setup;
  const slots = [];
  const faults = [];
  let nextSlot = 0;
  for (const { count = 1, fault, pauseMs = 0 } of steps) {
    nextSlot += Math.ceil(pauseMs / slotMs);
    if (fault) faults.push(faultOf(fault, nextSlot * slotMs, count * slotMs));
    slots.push(...times(count, () => nextSlot++));
  }
  const traffic = slots.map((slot) => ({ kind: "burst", count: 1, at: ms(slot * slotMs) }));
  const { timeline } = await simulateData({
    duration: ms(nextSlot * slotMs),
    resolution: ms(slotMs),
    ...systemOf(setup, { client: { traffic }, provider: { latency: "1ms" } }),
    faults,
  });
  const load = providerLoad(timeline);
  const grid = timeline.instances.provider;
  return {
    attempts: slots.map((slot) => Math.round(load[slot] * timeline.stepSeconds)),
    succeeded: slots.map((slot) => timeline.series.goodput[slot] > 0),
    byServer: grid?.attempts.map((rates) => Math.round(sum(rates) * grid.stepSeconds)),
  };
}

/**
 * The shortest and longest gap before each retry, over many simulated callers that each make the case's one call.
 * A breaker that never opens, added as a plugin, notes when each attempt ends.
 */
export async function simulateGapRanges(setup) {
  const endsMs = times(SAMPLED_CALLERS, () => []);
  const stopwatch = defineBreaker({
    kind: "stopwatch",
    create: (_options, { clock }) => ({
      trips(caller) {
        endsMs[caller].push(clock.nowUs / 1000);
        return false;
      },
      reset() {},
    }),
  });
  const scenario = {
    duration: ms(setup.slotMs),
    ...systemOf(
      { ...setup, caller: setup.proxy ?? setup.caller, proxy: undefined },
      {
        client: { instances: SAMPLED_CALLERS, traffic: [{ kind: "burst", count: SAMPLED_CALLERS }] },
        provider: { latency: "1ms" },
        call: { network: "0ms", breaker: { kind: "stopwatch" } },
      },
    ),
    faults: [faultOf(setup.steps[0].fault, 0, setup.slotMs)],
  };
  await simulateData(scenario, { plugins: [{ breakers: [stopwatch] }] });
  const samples = endsMs.map(gapsOf);
  return samples[0].map((_, retry) => {
    const gapsMs = samples.map((gaps) => gaps[retry]);
    return { leastMs: Math.min(...gapsMs), mostMs: Math.max(...gapsMs) };
  });
}
