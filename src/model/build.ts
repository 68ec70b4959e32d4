import type { Strategies } from "../policy/strategies.js";
import { installAlerts } from "./accounts/alerts.js";
import { isPolicyChange, SERVICE_ACTIONS } from "./actions/index.js";
import { mostInstances } from "./actions/scale.js";
import { InheritedDeadlines } from "./call/deadlines.js";
import type { Topology } from "./call/hop.js";
import { buildCalls } from "./call/plan.js";
import { installAttemptBudgets } from "./client/attempt-budget.js";
import { Client } from "./client/client.js";
import { Service } from "./engine/service.js";
import { World } from "./engine/world.js";
import { FAULTS } from "./faults/index.js";
import { addMark, schedule, warnIfUntouched } from "./faults/schedule.js";
import { edgesOf, unsafeCallTest } from "./graph.js";
import { Ledger } from "./lineage/ledger.js";
import { OpenCalls } from "./lineage/open-calls.js";
import { warnIfUnhealthyBeforeFaults } from "./observe/health.js";
import { InstanceGridRecorder } from "./observe/instance-grid.js";
import { Broker } from "./queues/broker.js";
import type { Scenario } from "./scenario.js";
import { Cache } from "./service/cache.js";
import { SERVICE_FEATURES } from "./service/features.js";
import { startTraffic } from "./traffic/index.js";

/** Wires a scenario into a world that is ready to run. */
export function buildWorld(scenario: Scenario, strategies: Strategies, seed: number, timeline: boolean): World {
  const world = new World(scenario, strategies, seed, timeline);
  const propagates = edgesOf(scenario).some(({ call }) => call.propagateDeadline);
  const inheritedDeadlines = propagates ? world.part(InheritedDeadlines) : undefined;

  for (const [name, spec] of Object.entries(scenario.services)) {
    const service = new Service(world, name, spec, mostInstances(scenario, name));
    world.services.set(name, service);
    inheritedDeadlines?.enforceAt(service);
    for (const install of SERVICE_FEATURES) install(service);
  }
  const brokers = new Map(Object.entries(scenario.queues).map(([name, spec]) => [name, new Broker(world, name, spec)]));
  const topology = topologyOf(world, brokers, inheritedDeadlines);
  const clients = Object.entries(scenario.clients).map(([name, spec]) => new Client(world, topology, name, spec));
  for (const service of world.services.values()) connectService(service, topology);
  for (const broker of brokers.values()) broker.connect(topology);
  installAttemptBudgets(world, clients);
  installAlerts(world);

  // Before the traffic, so that a fault comes before an arrival at the same instant.
  scheduleFaultsAndActions(world);
  for (const sink of [...clients, ...brokers.values()]) startTraffic(world, sink.path, sink.spec.traffic, sink);
  return world;
}

function topologyOf(
  world: World,
  brokers: ReadonlyMap<string, Broker>,
  inheritedDeadlines: InheritedDeadlines | undefined,
): Topology {
  const changes = world.scenario.actions.filter(isPolicyChange).sort((a, b) => a.at - b.at);
  return {
    targets: new Map<string, Service | Broker>([...world.services, ...brokers]),
    inheritedDeadlines,
    isUnsafe: unsafeCallTest(world.scenario),
    changesTo: (layer) => changes.filter(({ target }) => target === layer.join(".")),
    hopBuilt(call, target, sites) {
      const service = world.services.get(target);
      if (!service) return;
      if (service.spec.sideEffect) world.part(Ledger).issueKeys(call.idempotencyKey, sites);
      if (world.series.enabled && service.instanceSlots > 1) {
        service.part(InstanceGridRecorder).watch(sites[sites.length - 1]);
      }
      if (call.cancel) world.part(OpenCalls).enableStopping(service);
    },
  };
}

function connectService(service: Service, topology: Topology): void {
  const { world, spec, path } = service;
  if (Object.keys(spec.calls).length === 0) return;
  const demand = spec.cache ? service.part(Cache).misses : service.demand;
  service.makeCalls = buildCalls(
    world,
    topology,
    { path, instances: service.instanceSlots, demand },
    spec,
    (request, outcome) => service.callsEnded(request, outcome),
  );
}

function scheduleFaultsAndActions(world: World): void {
  const { faults, actions } = world.scenario;
  warnIfUnhealthyBeforeFaults(world);
  for (const [index, fault] of faults.entries()) {
    warnIfUntouched(world, fault, ["faults", index]);
    schedule(world, FAULTS, fault, ["faults", index]);
    addMark(world, "fault", fault);
  }
  for (const [index, action] of actions.entries()) {
    if (!isPolicyChange(action)) schedule(world, SERVICE_ACTIONS, action, ["actions", index]);
    addMark(world, "action", action);
  }
}
