import { NONE } from "../../kernel/rows.js";
import type { Micros } from "../../kernel/time.js";
import type { CallSite } from "../engine/call-site.js";
import type { CallId } from "../engine/tables.js";
import type { World } from "../engine/world.js";

/** A hedge is a retry that does not wait for the failure, so the site's attempt limit and budgets apply to it. */
export function installHedging(world: World, site: CallSite, afterUs: Micros): void {
  const { queue, requests } = world;
  const calls = world.calls.attach({ timer: new Int32Array(0) });
  let hedges = 0;
  const impatience = queue.on(site.path, (call) => {
    calls.timer[call] = NONE;
    site.overlap(call);
  });
  const stopTimer = (call: CallId): void => {
    if (calls.timer[call] !== NONE) queue.cancel(calls.timer[call]);
  };
  site.opened.push((call) => {
    calls.timer[call] = NONE;
  });
  site.sent.push((call, request) => {
    if (requests.sibling[request] !== NONE) hedges++;
    stopTimer(call);
    calls.timer[call] = queue.after(afterUs, impatience, call);
  });
  site.closed.push(stopTimer);
  world.reporters.push(({ metrics }) => {
    metrics[`${site.path.join(".")}.hedges`] = hedges;
  });
}
