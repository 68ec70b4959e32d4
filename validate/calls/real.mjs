import { setTimeout as sleep } from "node:timers/promises";
import { withLuck } from "../real/luck.mjs";
import { withRig } from "../real/rig.mjs";

/**
 * Makes a case's calls one after another on one real client. Faults change between calls and never by the clock, so
 * the counts do not depend on how fast the machine is. Gives each call's result and what reached the provider.
 */
export function makeRealCalls(host, setup, luck = setup.luck) {
  return withRig(host, setup, async (provider, newCaller) => {
    const call = newCaller();
    const calls = [];
    for (const { count = 1, fault, pauseMs = 0 } of setup.steps) {
      await provider.setFaults(fault ? [{ ...fault, fromMs: 0, untilMs: Infinity }] : []);
      await sleep(pauseMs);
      for (let made = 0; made < count; made++) {
        const succeeded = await withLuck(luck, call);
        if (setup.lingerMs) await sleep(setup.lingerMs);
        calls.push({ succeeded, arrivals: (await provider.takeLog()).arrivals });
      }
    }
    return calls;
  });
}
