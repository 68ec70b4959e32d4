import { sum } from "../../metrics/arithmetic.js";
import { isPolicyChange } from "../actions/index.js";
import { mostInstances } from "../actions/scale.js";
import { GATE_NAMES } from "../call/gates.js";
import { type Fleet, slotsFor } from "../call/slots.js";
import { type GateSpecs, layersOf } from "../call/spec.js";
import type { Edge } from "../graph.js";
import type { Scenario } from "../scenario.js";

/** About as much memory as one state of a budget takes. */
const REMEMBERED_CALLS_PER_STATE = 100;

function gateStates(gates: GateSpecs, fleet: Fleet): number {
  return sum(
    GATE_NAMES.map((name) => {
      const gate = gates[name];
      const remembered = name === "breaker" ? Number(gates.breaker?.calls) || 0 : 0;
      return gate ? slotsFor(gate.scope, fleet).count * Math.max(1, remembered / REMEMBERED_CALLS_PER_STATE) : 0;
    }),
  );
}

function callerInstances(scenario: Scenario, { section, caller }: Edge): number {
  if (section === "services") return mostInstances(scenario, caller);
  return section === "clients" ? scenario.clients[caller].instances : scenario.queues[caller].consumers;
}

/** How many separate states a call's defences and routing keep. They are all reserved when a run starts. */
export function statesOf(scenario: Scenario, edge: Edge): number {
  const { call } = edge;
  const fleet = { callers: callerInstances(scenario, edge), targets: mostInstances(scenario, edge.target) };
  const gates = layersOf(call, edge.path).flatMap(({ path, layer }): GateSpecs[] => [
    layer,
    ...scenario.actions.filter(isPolicyChange).filter(({ target }) => target === path.join(".")),
  ]);
  const ejection = call.ejection ? (call.ejection.scope === "fleet" ? 1 : fleet.callers) * fleet.targets : 0;
  // A route keeps one number for each caller or target, which is far less than a defence does.
  const routing = fleet.targets > 1 ? (fleet.callers + fleet.targets) / 10 : 0;
  return sum(gates.map((specs) => gateStates(specs, fleet))) + ejection + routing;
}
