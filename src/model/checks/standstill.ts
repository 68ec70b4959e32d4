import { CONNECTION_FAILURE, statusTable } from "../../fields/status.js";
import { meanUs } from "../../fields/time.js";
import type { Problem } from "../../kernel/problem.js";
import { waitsAtLuck } from "../../policy/retry.js";
import type { Strategies } from "../../policy/strategies.js";
import { type CallSpec, layersOf, targetOf } from "../call/spec.js";
import { edgesOf } from "../graph.js";
import type { Scenario } from "../scenario.js";

const NO_TIME = "so this loop takes no simulated time and would never end";

/** Whether an attempt can come back as a failure at the instant it was sent, again and again. */
function failsInstantly(scenario: Scenario, call: CallSpec, target: string, on: Uint8Array): boolean {
  const service = scenario.services[target];
  if (!service || meanUs(call.network) > 0) return false;
  const faults = scenario.faults.filter((fault) => fault.target === target);
  const canBeDown = faults.some((fault) => fault.kind === "outage" && (fault.for !== 0 || service.recovery));
  return (
    (canBeDown && (on[503] === 1 || on[CONNECTION_FAILURE] === 1)) ||
    (meanUs(service.latency) === 0 && service.errorRate === 1)
  );
}

/** The loops that are sure to stop the clock. The event queue catches any other when it happens. */
export function* standstillProblems(scenario: Scenario, strategies: Strategies): Iterable<Problem> {
  for (const { path: callPath, call, target } of edgesOf(scenario)) {
    for (const { path, layer } of layersOf(call, callPath)) {
      const { retry } = layer;
      if (retry.attempts < Infinity || layer.budget || layer.breaker || layer.throttle) continue;
      if (retry.retryAfter?.kind !== "ignore" || !failsInstantly(scenario, call, target, statusTable(retry.on)))
        continue;
      if (waitsAtLuck(retry, strategies, 2, 0.5).some((waitUs) => waitUs > 0)) continue;
      yield {
        path: [...path, "retry", "attempts"],
        message: `unlimited attempts meet instant failures with no backoff and no network time, ${NO_TIME}. Add either, or limit the attempts`,
      };
    }
  }
  for (const [name, { traffic, calls }] of Object.entries(scenario.clients)) {
    const instant = Object.entries(calls).every(([callName, call]) => {
      const service = scenario.services[targetOf(callName, call)];
      const idle = service && meanUs(service.latency) + service.latencyPerInFlight === 0;
      return idle && meanUs(call.network) === 0 && Object.keys(service.calls).length === 0;
    });
    for (const [index, source] of traffic.entries()) {
      if (!instant || source.kind !== "closed" || meanUs(source.think as Parameters<typeof meanUs>[0]) > 0) continue;
      yield {
        path: ["clients", name, "traffic", index],
        message: `its users do not think, and their calls take no time, ${NO_TIME}. Add a think time or a latency`,
      };
    }
  }
}
