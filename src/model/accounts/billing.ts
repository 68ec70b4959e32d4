import { defaulted, list, mapping, optional, type ValueOf } from "../../fields/structure.js";
import { suggest } from "../../fields/suggest.js";
import { GIGABYTE } from "../../fields/units.js";
import { flag, size, text } from "../../fields/values.js";
import type { Problem } from "../../kernel/problem.js";
import { SECOND } from "../../kernel/time.js";
import { quotient, sum } from "../../metrics/arithmetic.js";
import type { Metrics } from "../../metrics/run.js";
import { reachedService } from "../engine/outcome.js";
import type { Service } from "../engine/service.js";
import type { World } from "../engine/world.js";
import type { ServiceSpec } from "../service/spec.js";
import { type ByCause, causeOf } from "./cause.js";
import { ServiceLogs } from "./logs.js";
import { type PriceSet, priceKeys, priceSets } from "./prices.js";

export const billingField = mapping({
  prices: defaulted(list(text), [], "Price sets by name; each is an item on the bill. Name one twice to pay it twice."),
  ...priceKeys,
  memory: optional(size, "The memory that perGbSecond is charged for."),
  sent: optional(size, "The data sent for each billed attempt."),
  billRejected: defaulted(flag, true, "Whether requests that never got a worker are billed as attempts."),
});
type BillingSpec = ValueOf<typeof billingField>;

/** The item for prices that are written on the service itself. */
const OWN_ITEM = "own";

function itemsOf(billing: BillingSpec, sets: Record<string, PriceSet>): [string, PriceSet | undefined][] {
  const items = billing.prices.map((name): [string, PriceSet | undefined] => [
    name,
    Object.hasOwn(sets, name) ? sets[name] : undefined,
  ]);
  const hasOwn = Object.keys(priceKeys).some((key) => billing[key as keyof PriceSet & keyof BillingSpec] !== undefined);
  return hasOwn ? [...items, [OWN_ITEM, billing]] : items;
}

/** A price with nothing to multiply would quietly bill nothing. Paths are relative to `billing`. */
export function* billingProblems({ billing, logs }: ServiceSpec, own: Record<string, PriceSet>): Iterable<Problem> {
  if (!billing) return;
  const sets = priceSets(own);
  const items = itemsOf(billing, sets);
  if (items.length === 0) yield { path: [], message: "billing needs prices: named sets, or keys such as perAttempt" };
  for (const [index, [name, prices]] of items.entries()) {
    const path = index < billing.prices.length ? ["prices", index] : [];
    const needs = (what: string): Problem => ({ path, message: `the prices of "${name}" need ${what}` });
    if (!prices) yield { path, message: `unknown price set "${name}". ${suggest(name, Object.keys(sets))}` };
    if (prices?.perGbSecond && billing.memory === undefined) yield needs("billing.memory, such as 512MB");
    if (prices?.perGbSent && billing.sent === undefined) yield needs("billing.sent, such as 20KB");
    if (prices?.perGbLogged && !logs) yield needs("logs on the service, such as {lineSize: 500B}");
  }
}

/** Adds up the services' bills. */
class Bill {
  readonly services: { prefix: string; items: () => [name: string, ordinary: number, retries: number][] }[] = [];

  constructor(world: World) {
    world.series.rate("cost", () => sum(this.services.flatMap(({ items }) => items().map(([, a, b]) => a + b))));
    world.totallers.push((metrics) => {
      const queues = Object.keys(world.scenario.queues);
      const successes = (metrics.succeeded ?? 0) + sum(queues.map((name) => metrics[`queues.${name}.completed`] ?? 0));
      for (const { prefix, items } of this.services) {
        for (const scope of ["", `${prefix}.`]) addItems(metrics, scope, items(), successes);
      }
    });
  }
}

function addItems(metrics: Metrics, scope: string, items: [string, number, number][], successes: number): void {
  const add = (name: string, amount: number): void => {
    metrics[scope + name] = (metrics[scope + name] ?? 0) + amount;
  };
  for (const [item, ordinary, retries] of items) {
    add("cost", ordinary + retries);
    add("retryCost", retries);
    add(`cost.${item}`, ordinary + retries);
  }
  metrics[`${scope}costPerSuccess`] = quotient(metrics[`${scope}cost`] as number, successes);
}

export function installBilling(service: Service): void {
  const { world, spec } = service;
  const { billing } = spec;
  if (!billing) return;
  const { queue } = world;
  const attempts: ByCause = new Float64Array(2);
  // Worker time so far is the sum of ends less the sum of starts, with now as the end of what is still running.
  const running: ByCause = new Float64Array(2);
  const endsLessStartsUs: ByCause = new Float64Array(2);
  const loggedBytes = spec.logs ? service.part(ServiceLogs).keptBytes : new Float64Array(2);

  service.started.push((request) => {
    const cause = causeOf(world, request);
    attempts[cause]++;
    running[cause]++;
    endsLessStartsUs[cause] -= queue.nowUs;
  });
  service.finished.push((request) => {
    const cause = causeOf(world, request);
    running[cause]--;
    endsLessStartsUs[cause] += queue.nowUs;
  });
  if (billing.billRejected) {
    service.turnedAway.push((request, _, outcome) => reachedService(outcome) && attempts[causeOf(world, request)]++);
  }

  function amount(prices: PriceSet, cause: number): number {
    const { memory = 0, sent = 0 } = billing as BillingSpec;
    const seconds = (endsLessStartsUs[cause] + running[cause] * queue.nowUs) / SECOND;
    const eachAttempt =
      (prices.perAttempt ?? 0) + (prices.perMillionAttempts ?? 0) / 1e6 + ((prices.perGbSent ?? 0) * sent) / GIGABYTE;
    const eachSecond = (prices.perSecond ?? 0) + ((prices.perGbSecond ?? 0) * memory) / GIGABYTE;
    return (
      attempts[cause] * eachAttempt + seconds * eachSecond + ((prices.perGbLogged ?? 0) * loggedBytes[cause]) / GIGABYTE
    );
  }

  const items = itemsOf(billing, priceSets(world.scenario.prices)) as [string, PriceSet][];
  world.part(Bill).services.push({
    prefix: service.path.join("."),
    items: () => items.map(([name, prices]) => [name, amount(prices, 0), amount(prices, 1)]),
  });
}
