import { startProviderHost } from "../real/provider/host.mjs";
import { realMetrics, WINDOW_SECONDS } from "./metrics.mjs";
import { measureServiceTime, runRealStorm } from "./real.mjs";
import { overSeeds, simulateStorm } from "./simulated.mjs";

/** How far the simulated mean may be from the measured value. */
const TOLERANCES = {
  amplification: (real) => 0.05 * real,
  successRate: (real) => 0.05 * real,
  effectiveDowntime: (real) => Math.max(0.1 * real, WINDOW_SECONDS),
};

/** Simulates a storm, then runs it for real, and compares the two. */
export async function runStorm(storm) {
  const host = startProviderHost();
  try {
    const serviceTime = await measureServiceTime(host, storm);
    const runs = await simulateStorm(storm, serviceTime);
    const record = await runRealStorm(host, storm);
    const real = realMetrics(record, storm);
    const figures = Object.entries(TOLERANCES).map(([metric, tolerance]) => {
      const simulated = overSeeds(runs.map((run) => run[metric]));
      const passed = Math.abs(simulated.mean - real[metric]) <= tolerance(real[metric]);
      return { metric, real: real[metric], simulated, passed };
    });
    const curve = (name) =>
      real[name].map((value, second) => ({ real: value, ...overSeeds(runs.map((run) => run[name][second])) }));
    return {
      storm,
      serviceTime,
      figures,
      curves: { attempts: curve("attempts"), goodput: curve("goodput") },
      worstLateMs: Math.max(...record.operations.map(({ lateMs }) => lateMs)),
      passed: figures.every(({ passed }) => passed),
    };
  } finally {
    host.stop();
  }
}
