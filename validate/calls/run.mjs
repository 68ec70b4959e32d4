import { setTimeout as sleep } from "node:timers/promises";
import { startProviderHost } from "../real/provider/host.mjs";
import { ANSWER_CASES } from "./cases/answers.mjs";
import { GAP_CASES } from "./cases/gaps.mjs";
import { MEMORY_CASES } from "./cases/memory.mjs";
import { PROXY_CASES } from "./cases/proxies.mjs";
import { checkCounts, checkGaps } from "./check.mjs";
import { simulateCalls, simulateGapRanges } from "./simulated.mjs";

export const COUNT_CASES = [...ANSWER_CASES, ...MEMORY_CASES, ...PROXY_CASES];
export { GAP_CASES };

export const runCountCases = (cases) => runCases(cases, simulateCalls, checkCounts, 50);
export const runGapCases = (cases) => runCases(cases, simulateGapRanges, checkGaps, 310);

/** Real calls spend their time waiting, so they overlap. They start apart, and after all simulating is over. */
async function runCases(cases, simulate, check, staggerMs) {
  const simulated = [];
  for (const setup of cases) simulated.push(await simulate(setup));
  const host = startProviderHost();
  try {
    const checks = [];
    for (const [index, setup] of cases.entries()) {
      checks.push(check(host, setup, simulated[index]));
      await sleep(staggerMs);
    }
    return await Promise.all(checks);
  } finally {
    host.stop();
  }
}
