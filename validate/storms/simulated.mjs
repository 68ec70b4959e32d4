import { mean, times } from "../arithmetic.mjs";
import { ms, simulateData } from "../simulated/library.mjs";
import { faultOf, providerLoad, systemOf } from "../simulated/scenario.mjs";

export const STORM_SEEDS = 50;

function scenarioOf(storm, { meanMs, sdMs }) {
  const { seconds, perSecond, burst, slo, faults } = storm;
  const traffic = [{ kind: "even", rate: `${perSecond}/s` }];
  if (burst) traffic.push({ kind: "burst", count: burst.count, at: ms(burst.atMs), over: ms(burst.overMs) });
  const instances = storm.clientPerOperation ? perSecond * seconds : 1;
  return {
    duration: `${seconds}s`,
    slo: { success: slo.success, latency: ms(slo.latencyMs) },
    ...systemOf(storm, {
      client: { instances, traffic },
      provider: { latency: { kind: "normal", mean: ms(meanMs), sd: ms(sdMs) } },
    }),
    faults: faults.map(({ atMs, forMs, ...fault }) => faultOf(fault, atMs, forMs)),
  };
}

/** For each seed, the same figures and curves that `realMetrics` gives. */
export async function simulateStorm(storm, serviceTime) {
  const scenario = scenarioOf(storm, serviceTime);
  const runs = [];
  for (const seed of times(STORM_SEEDS, (index) => index + 1)) {
    const { metrics, timeline } = await simulateData(scenario, { seed });
    const { amplification, successRate, effectiveDowntime } = metrics;
    const curves = { attempts: providerLoad(timeline), goodput: timeline.series.goodput };
    runs.push({ amplification, successRate, effectiveDowntime, ...curves });
  }
  return runs;
}

export function overSeeds(values) {
  return { mean: mean(values), least: Math.min(...values), most: Math.max(...values) };
}
