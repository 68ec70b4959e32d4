import { suggest } from "../../fields/suggest.js";
import type { Path, Problem } from "../../kernel/problem.js";
import type { Strategies } from "../../policy/strategies.js";
import { billingProblems } from "../accounts/billing.js";
import { isPolicyChange } from "../actions/index.js";
import { scalings } from "../actions/scale.js";
import { layersOf, scopeProblems } from "../call/spec.js";
import { branchesOf, callersOf, edgesOf } from "../graph.js";
import type { Scenario } from "../scenario.js";
import { sizeProblems } from "./size.js";
import { standstillProblems } from "./standstill.js";

function* under(prefix: Path, problems: Iterable<Problem>): Iterable<Problem> {
  for (const { path, message } of problems) yield { path: [...prefix, ...path], message };
}

function* callProblems(scenario: Scenario): Iterable<Problem> {
  for (const { section, name, spec } of callersOf(scenario)) {
    const grouped = typeof spec.parallel === "boolean" ? [] : spec.parallel.flat();
    const path = [section, name, "parallel"];
    for (const [index, call] of grouped.entries()) {
      if (!Object.hasOwn(spec.calls, call))
        yield { path, message: `unknown call "${call}". ${suggest(call, Object.keys(spec.calls))}` };
      else if (grouped.indexOf(call) < index) yield { path, message: `"${call}" is named twice` };
    }
  }
  for (const { path, call, target } of edgesOf(scenario)) {
    const service = scenario.services[target];
    const branches = branchesOf(scenario, call, target);
    if (call.route === "all" && (service?.autoscale || scalings(scenario, target).length > 0)) {
      yield { path: [...path, "route"], message: `a fan-out needs a fixed set of shards, and ${target} is scaled` };
    }
    if ((call.join?.need ?? 0) > branches) {
      yield { path: [...path, "join", "need"], message: `${target} has only ${branches} instances` };
    }
    if (call.ejection && !service) yield { path: [...path, "ejection"], message: "a queue has no instances to eject" };
  }
}

function* faultProblems(scenario: Scenario): Iterable<Problem> {
  for (const [index, { kind, target, instances = 0, share }] of scenario.faults.entries()) {
    const service = scenario.services[target];
    const path = ["faults", index];
    if (instances > service.instances) {
      yield { path: [...path, "instances"], message: `${target} has only ${service.instances} instances` };
    }
    if (kind === "flush" && !service.cache) yield { path, message: `${target} has no cache to flush` };
    if (kind === "flush" && instances > 0) {
      yield { path: [...path, "instances"], message: "the instances share one cache. Use share to flush a part of it" };
    }
    if (kind === "capacity-loss" && service.workers === Infinity && share !== 1) {
      yield { path, message: `${target} has unlimited workers, and a share of those is no loss` };
    }
  }
}

function* policyChangeProblems(scenario: Scenario): Iterable<Problem> {
  for (const [index, action] of scenario.actions.entries()) {
    if (!isPolicyChange(action)) continue;
    for (const { path: callPath, call } of edgesOf(scenario)) {
      const layers = layersOf(call, callPath);
      const found = layers.find(({ path }) => path.join(".") === action.target);
      if (!found) continue;
      yield* under(["actions", index], scopeProblems(action, call.route === "all", found === layers.at(-1)));
      if (action.retry && found.layer.hedge) {
        yield {
          path: ["actions", index, "retry"],
          message: "this call hedges, and one layer either hedges or retries",
        };
      }
      if (action.retry && action.retry.instance !== found.layer.retry.instance) {
        const message = `instance cannot change during a run; repeat the call's own, ${found.layer.retry.instance}`;
        yield { path: ["actions", index, "retry"], message };
      }
    }
  }
}

/** Settings in different places that do not fit together, in a scenario whose keys and names are all valid. */
export function* contradictions(scenario: Scenario, strategies: Strategies): Iterable<Problem> {
  const { clients, queues, services } = scenario;
  if ([...Object.values(clients), ...Object.values(queues)].every(({ traffic }) => traffic.length === 0)) {
    yield { path: [], message: "nothing sends any traffic. Add a client with traffic under clients" };
  }
  if (scenario.logPipeline && !Object.values(services).some(({ logs }) => logs)) {
    yield { path: ["logPipeline"], message: "no service has logs" };
  }
  for (const [name, service] of Object.entries(services)) {
    yield* under(["services", name, "billing"], billingProblems(service, scenario.prices));
  }
  yield* callProblems(scenario);
  yield* faultProblems(scenario);
  yield* policyChangeProblems(scenario);
  yield* standstillProblems(scenario, strategies);
  yield* sizeProblems(scenario);
}
