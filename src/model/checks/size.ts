import type { Problem } from "../../kernel/problem.js";
import { SECOND } from "../../kernel/time.js";
import { highest, sum } from "../../metrics/arithmetic.js";
import { mostInstances } from "../actions/scale.js";
import { type CallSpec, targetOf } from "../call/spec.js";
import { branchesOf, callersOf, edgesOf, foldTargets } from "../graph.js";
import type { Scenario } from "../scenario.js";
import { loadOf } from "../traffic/index.js";
import { statesOf } from "./states.js";

const MOST_CALLS = 10_000;
const MOST_INSTANCES_IN_ALL = 5_000_000;
const MOST_ATTEMPTS_PER_OPERATION = 1_000_000;
const MOST_STATES = 10_000_000;
const MOST_BINS = 10_000_000;
/** Every service and call is read at the end of each bin, and at least each second. */
const MOST_READINGS = 300_000_000;
/** The reply, and at least one of the arrival and the work. */
const LEAST_EVENTS_PER_ATTEMPT = 2;

const rounded = (value: number): string => Math.round(value).toLocaleString("en-US");

function* structureProblems(scenario: Scenario): Iterable<Problem> {
  const { duration } = scenario;
  const edges = edgesOf(scenario);
  if (edges.length > MOST_CALLS)
    yield { path: [], message: `${edges.length} calls are past the limit of ${MOST_CALLS}` };
  const instances = sum(Object.keys(scenario.services).map((name) => mostInstances(scenario, name)));
  if (instances > MOST_INSTANCES_IN_ALL) {
    const message = `${rounded(instances)} instances in all are past the limit of ${rounded(MOST_INSTANCES_IN_ALL)}`;
    yield { path: ["services"], message };
  }
  if (duration / scenario.resolution > MOST_BINS) {
    yield { path: ["resolution"], message: `the run has more than ${rounded(MOST_BINS)} bins. Use a wider resolution` };
  }
  const parts = edges.length + Object.keys(scenario.services).length;
  const ticks = duration / Math.min(scenario.resolution, SECOND);
  if (parts * ticks > MOST_READINGS) {
    yield {
      path: ["duration"],
      message: `${parts} services and calls × ${rounded(ticks)} bins are past the limit of ${rounded(MOST_READINGS)}. Shorten the run, or widen a resolution that is under 1s`,
    };
  }
  const states = edges.map((edge) => statesOf(scenario, edge));
  if (sum(states) > MOST_STATES) {
    yield {
      path: edges[states.indexOf(highest(states) as number)].path,
      message: `defences keep ${rounded(sum(states))} separate states, the most of them here, past the limit of ${rounded(MOST_STATES)}. Use fewer instances, a wider scope, or a breaker that remembers fewer calls`,
    };
  }
}

function* trafficProblems(scenario: Scenario): Iterable<Problem> {
  const { duration, limits } = scenario;

  const attemptsOf = (calls: readonly { call: CallSpec; target: string; value: number }[]): number =>
    sum(calls.map(({ call, target, value }) => call.probability * branchesOf(scenario, call, target) * (1 + value)));
  const attemptsBelow = foldTargets<number>(
    scenario,
    (name, calls) => (1 - (scenario.services[name]?.cache?.hitRate ?? 0)) * attemptsOf(calls),
  );
  let attempts = 0;
  for (const { section, name, spec } of callersOf(scenario)) {
    if (section === "services") continue;
    const each = attemptsOf(
      Object.entries(spec.calls).map(([callName, call]) => {
        const target = targetOf(callName, call);
        return { call, target, value: attemptsBelow(target) };
      }),
    );
    if (each > MOST_ATTEMPTS_PER_OPERATION) {
      yield {
        path: [section, name, "calls"],
        message: `one operation fans out into ${rounded(each)} attempts, past the limit of ${rounded(MOST_ATTEMPTS_PER_OPERATION)}. Use fewer shards or layers`,
      };
    }
    for (const [index, source] of scenario[section][name].traffic.entries()) {
      const { total, herd, streams } = loadOf(source, duration);
      attempts += total * Math.max(1, each);
      const atOnce = source.kind === "closed" || streams.every(({ fromUs, untilUs }) => fromUs === untilUs);
      if (!atOnce || herd <= limits.inFlight) continue;
      yield {
        path: [section, name, "traffic", index],
        message: `${rounded(herd)} at once are past the limit of ${rounded(limits.inFlight)} in flight. Use fewer, or raise limits.inFlight`,
      };
    }
  }
  if (attempts * LEAST_EVENTS_PER_ATTEMPT > limits.events) {
    yield {
      path: ["duration"],
      message: `about ${rounded(attempts)} attempts would pass the limit of ${rounded(limits.events)} events. Lower the traffic or the duration, or raise limits.events`,
    };
  }
}

/** Refuses before it starts a run that is sure to pass a limit. */
export function sizeProblems(scenario: Scenario): Problem[] {
  return [...structureProblems(scenario), ...trafficProblems(scenario)];
}
