import type { World } from "../engine/world.js";
import { Operations } from "../lineage/operations.js";
import type { Client } from "./client.js";

/** Has every layer draw its retries from the operation's one allowance. */
export function installAttemptBudgets(world: World, clients: readonly Client[]): void {
  if (clients.every(({ spec }) => spec.attemptBudget === Infinity)) return;
  const operations = world.part(Operations);
  const own = operations.rows.attach({ retriesLeft: new Float64Array(0) });
  operations.opened.push((operation) => {
    own.retriesLeft[operation] = Infinity;
  });
  for (const client of clients) {
    client.operationStarted.push((root) => {
      own.retriesLeft[operations.ofRequest.operation[root]] = client.spec.attemptBudget - 1;
    });
  }
  world.onEverySite((site) => {
    site.retryVetoes.push({
      tally: site.refusals.named("attemptBudget"),
      allows: (call) => own.retriesLeft[operations.ofCall.operation[call]] > 0,
    });
    site.retryGranted.push((call) => void own.retriesLeft[operations.ofCall.operation[call]]--);
  });
}
