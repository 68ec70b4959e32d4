import { expect, test } from "vitest";
import { describeMetric } from "../../src/metrics/catalogue.js";
import { wireGate } from "../../src/model/call/gate-wiring.js";
import { layersOf } from "../../src/model/call/spec.js";
import { edgesOf } from "../../src/model/graph.js";
import { Ledger } from "../../src/model/lineage/ledger.js";
import { Operations } from "../../src/model/lineage/operations.js";
import { metricNames, runOnce } from "../../src/model/simulation.js";
import { randomScenario } from "../support/random-scenario.js";
import { read } from "./support.js";

// For a long run: RANDOM_SCENARIOS=50000 npx vitest run test/model/invariants
const SCENARIOS = Number(process.env.RANDOM_SCENARIOS ?? 300);

/** Watches a run, and returns what lists the rules that it broke. */
function audit(world) {
  const broken = new Set();
  const must = (holds, rule) => holds || broken.add(rule);
  const { scenario, queue, requests, calls } = world;
  const layers = new Map(
    edgesOf(scenario)
      .flatMap(({ call, path }) => layersOf(call, path))
      .map(({ path, layer }) => [path.join("."), layer]),
  );
  const operations = world.part(Operations);
  const ofOperation = operations.rows.attach({ retriesLeft: new Float64Array(0) });
  const ofCall = calls.attach({ openedAtUs: new Float64Array(0) });
  const balances = [];

  operations.opened.push((operation) => {
    ofOperation.retriesLeft[operation] = Number.NaN;
  });
  for (const site of world.sites) {
    const layer = layers.get(site.path.join("."));
    const changed = scenario.actions.some(({ target }) => target === site.path.join("."));
    const budget = site.path[0] === "clients" ? scenario.clients[site.path[1]].attemptBudget : Infinity;
    site.opened.unshift((call) => {
      ofCall.openedAtUs[call] = queue.nowUs;
    });
    site.sent.push((call) => {
      const operation = operations.ofCall.operation[call];
      if (Number.isNaN(ofOperation.retriesLeft[operation])) ofOperation.retriesLeft[operation] = budget - 1;
      must(queue.nowUs < ofCall.openedAtUs[call] + layer.deadline, "no attempt past its deadline");
      must(changed || calls.attempts[call] <= (layer.hedge ?? layer.retry).attempts, "no attempt past the limit");
    });
    site.retryGranted.push((call) =>
      must(!(--ofOperation.retriesLeft[operations.ofCall.operation[call]] < 0), "no retry past the attempt budget"),
    );
    site.settled.push((_, request) =>
      must(changed || queue.nowUs - requests.startedAtUs[request] <= layer.timeout, "no wait past a timeout"),
    );

    // A gate that holds a token for each attempt and retry, as bulkheads and concurrency budgets do.
    const held = { attempts: 0, retries: 0 };
    balances.push(held);
    const gate = {
      attemptSent: () => held.attempts++,
      attemptEnded: () => must(--held.attempts >= 0, "no token given back twice"),
      retryGranted: () => held.retries++,
      retryEnded: () => must(--held.retries >= 0, "no token given back twice"),
    };
    const slots = { count: 1, perCaller: 0, perTarget: 0 };
    wireGate(world, site, gate, { name: "budget", slots, failure: new Uint8Array(600), governs: undefined });
  }
  const reached = new Map();
  for (const service of world.services.values()) {
    reached.set(service, 0);
    service.arrived.push(() => reached.set(service, reached.get(service) + 1));
    service.started.push((_, instance) =>
      must(service.busy[instance] <= service.workers[instance], "work within capacity"),
    );
    world.secondEnded.push(() => {
      for (let instance = 0; instance < service.instanceSlots; instance++) {
        const waiting = service.waiting.length[instance];
        must(waiting <= service.spec.queue.limit, "queue within its limit");
        must(waiting === 0 || service.busy[instance] >= service.workers[instance], "no idle worker beside a queue");
      }
    });
  }

  return (metrics) => {
    must(requests.inUse + calls.inUse + operations.rows.inUse === 0, "no leaked row");
    must(
      balances.every(({ attempts, retries }) => attempts === 0 && retries === 0),
      "no leaked token",
    );
    must(metrics.duplicates === null || world.part(Ledger).keys.inUse === 0, "no leaked idempotency key");
    must(
      metrics.unfinished === 0 && metrics.operations === metrics.succeeded + metrics.failed,
      "operations are conserved",
    );
    const cancels = edgesOf(scenario).some(({ call }) => call.cancel);
    let attempts = 0;
    for (const [service, arrivals] of reached) {
      const own = (name) => metrics[`services.${service.name}.${name}`] ?? 0;
      attempts += own("attempts");
      must(service.busyTotal === 0 && service.waiting.total === 0, "no leaked worker");
      must(cancels ? arrivals <= own("attempts") : arrivals === own("attempts"), "every attempt arrives");
      const answered = own("served") + own("rejected") + own("deduplicated");
      must(cancels || own("crashes") > 0 ? answered <= arrivals : answered === arrivals, "arrivals are conserved");
    }
    if (!scenario.queues.q) must(attempts === metrics.attempts, "attempts are conserved");
    else {
      const own = (name) => metrics[`queues.q.${name}`];
      must(
        own("backlog") === 0 && own("produced") === own("completed") + own("deadLetters") + own("expired"),
        "every message is accounted for",
      );
    }
    for (const [name, value] of Object.entries(metrics)) {
      const unit = describeMetric(name)?.unit;
      must(
        unit && (value === null || (Number.isFinite(value) && (value >= 0 || name.endsWith(".lead")))),
        `${name} is a sound number`,
      );
      must(unit !== "share" || value <= 1, `${name} is a share`);
    }
    return [...broken];
  };
}

test("random scenarios over all features keep the model's invariants", () => {
  let ran = 0;
  for (let seed = 1; seed <= SCENARIOS; seed++) {
    const { scenario, problems } = read(randomScenario(seed));
    if (problems.length > 0) continue;
    ran++;
    let brokenRules = null;
    const observe = (world) => {
      brokenRules = audit(world);
    };
    const { metrics } = runOnce(scenario, { seed, observe, timeline: true });
    expect(brokenRules(metrics), `scenario ${seed}`).toEqual([]);
    // Neither watching nor recording changes a result, and every metric is known before the run.
    const plain = runOnce(scenario, { seed }).metrics;
    expect(metrics, `scenario ${seed}`).toMatchObject(plain);
    expect(metricNames(scenario)).toEqual(Object.keys(plain));
  }
  expect(ran).toBeGreaterThan(SCENARIOS * 0.9);
}, 3_600_000);
