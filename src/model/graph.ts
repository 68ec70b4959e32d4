import type { Path } from "../kernel/problem.js";
import { isPolicyChange } from "./actions/index.js";
import { type CallerSpec, type CallSpec, layersOf, targetOf } from "./call/spec.js";
import type { Scenario } from "./scenario.js";

export const CALLER_SECTIONS = ["clients", "services", "queues"] as const;

/** One call of a scenario. */
export interface Edge {
  readonly path: Path;
  readonly section: (typeof CALLER_SECTIONS)[number];
  readonly caller: string;
  readonly target: string;
  readonly call: CallSpec;
}

export function callersOf(scenario: Scenario): { section: Edge["section"]; name: string; spec: CallerSpec }[] {
  return CALLER_SECTIONS.flatMap((section) =>
    Object.entries<CallerSpec>(scenario[section]).map(([name, spec]) => ({ section, name, spec })),
  );
}

export function edgesOf(scenario: Scenario): Edge[] {
  return callersOf(scenario).flatMap(({ section, name: caller, spec }) =>
    Object.entries(spec.calls).map(([name, call]) => ({
      path: [section, caller, "calls", name],
      section,
      caller,
      target: targetOf(name, call),
      call,
    })),
  );
}

/** How many calls one use of a call makes: one, or one for each instance in a fan-out. */
export function branchesOf(scenario: Scenario, call: CallSpec, target: string): number {
  return call.route === "all" ? (scenario.services[target]?.instances ?? 1) : 1;
}

/**
 * Works out a value for any service or queue from the values of those that it calls, each only once.
 * The graph must have no cycle.
 */
export function foldTargets<Value>(
  scenario: Scenario,
  combine: (name: string, calls: { call: CallSpec; target: string; value: Value }[]) => Value,
): (name: string) => Value {
  const known = new Map<string, Value>();
  return function valueAt(name): Value {
    if (!known.has(name)) {
      const calls = Object.entries((scenario.services[name] ?? scenario.queues[name]).calls).map(([callName, call]) => {
        const target = targetOf(callName, call);
        return { call, target, value: valueAt(target) };
      });
      known.set(name, combine(name, calls));
    }
    return known.get(name) as Value;
  };
}

/** Tells whether repeating a call can commit a side effect twice: one that no idempotency key on the way protects. */
export function unsafeCallTest(scenario: Scenario): (call: CallSpec, target: string) => boolean {
  const hasEffect = (name: string): boolean => Boolean(scenario.services[name]?.sideEffect);
  // A key that is made anew for each call protects that call's retries, but not those of a layer above.
  const lasting = (call: CallSpec): boolean =>
    call.idempotencyKey === "once" || call.idempotencyKey === "per-submission";
  const unsafeBelow = foldTargets<boolean>(scenario, (_, calls) =>
    calls.some(({ call, target, value }) => (hasEffect(target) && !lasting(call)) || value),
  );
  return (call, target) =>
    (hasEffect(target) && !lasting(call) && call.idempotencyKey !== "per-call") || unsafeBelow(target);
}

/** Whether any call ever retries or hedges. */
export function hasRetries(scenario: Scenario): boolean {
  const layers = edgesOf(scenario).flatMap(({ call }) => layersOf(call, []));
  const policies = [...layers.map(({ layer }) => layer), ...scenario.actions.filter(isPolicyChange)];
  return policies.some(({ retry }) => (retry?.attempts ?? 1) > 1) || layers.some(({ layer }) => layer.hedge);
}

/** The control for "what did the retries cause": the same scenario with one attempt on every call. */
export function withoutRetries(scenario: Scenario): Scenario {
  const control = structuredClone(scenario);
  for (const { call } of edgesOf(control)) {
    for (const { layer } of layersOf(call, [])) [layer.retry, layer.hedge] = [{ ...layer.retry, attempts: 1 }, null];
  }
  control.actions = control.actions.map((action) =>
    action.retry ? { ...action, retry: { ...action.retry, attempts: 1 } } : action,
  );
  return control;
}
