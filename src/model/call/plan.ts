import { CANCELLED, OK } from "../../fields/status.js";
import type { CallEnded } from "../engine/call-site.js";
import { DEGRADED, statusOf } from "../engine/outcome.js";
import { FELL_BACK, INHERITED, type RequestId } from "../engine/tables.js";
import type { World } from "../engine/world.js";
import { Identity, TICKETS } from "../lineage/identity.js";
import { buildHop, type Caller, type Start, type Topology } from "./hop.js";
import { Join } from "./join.js";
import { type CallerSpec, type CallSpec, targetOf } from "./spec.js";

/** The names of a caller's calls, in stages that run one after another. A group stands where its first call does. */
export function stagesOf({ calls, parallel }: CallerSpec): string[][] {
  const names = Object.keys(calls);
  if (parallel === true) return names.length > 0 ? [names] : [];
  const stages = names.map((name) => (parallel || []).find((group) => group.includes(name)) ?? [name]);
  return [...new Set(stages)];
}

/**
 * All the calls of one client, service or queue. Returns what starts them for a request; `ended` then gets that
 * request, and the first failure or else success. If every call is skipped, that happens before the start returns.
 */
export function buildCalls(
  world: World,
  topology: Topology,
  caller: Caller,
  spec: CallerSpec,
  ended: CallEnded,
): (request: RequestId) => void {
  const { requests } = world;
  const stages = stagesOf(spec);
  if (stages.length === 0) return (request) => ended(request, OK);

  function buildStage(names: readonly string[], stageEnded: CallEnded): Start {
    const build = (name: string, callEnded: CallEnded): Start =>
      buildCall(world, topology, caller, name, spec.calls[name], callEnded);
    if (names.length === 1) return build(names[0], stageEnded);
    const join = new Join(world, { kind: "all" }, names.length, stageEnded);
    const members = names.map((name) => build(name, (row, outcome) => join.branchEnded(row, outcome)));
    return (parent, token) => {
      const row = join.begin(token);
      for (let i = 0; i < members.length; i++) members[i](parent, row);
    };
  }

  if (stages.length === 1) {
    const start = buildStage(stages[0], ended);
    return (request) => start(request, request);
  }
  const starts: Start[] = stages.map((names, index) =>
    buildStage(names, (request, outcome) => {
      if (outcome & DEGRADED) requests.flags[request] |= FELL_BACK;
      if (statusOf(outcome) !== OK) ended(request, outcome);
      else if (index + 1 < starts.length) starts[index + 1](request, request);
      else ended(request, requests.flags[request] & FELL_BACK ? OK | DEGRADED : OK);
    }),
  );
  return (request) => starts[0](request, request);
}

function buildCall(
  world: World,
  topology: Topology,
  caller: Caller,
  name: string,
  spec: CallSpec,
  ended: CallEnded,
): Start {
  const path = [...caller.path, "calls", name];
  const demand = caller.demand.scaled(spec.probability);
  const hopEnded = spec.optional || spec.fallback ? forgiving(world, path.join("."), spec, ended) : ended;
  const start = buildHop(world, topology, { ...caller, path, demand }, spec, targetOf(name, spec), hopEnded);
  if (spec.probability === 1) return start;

  const draw = world.part(Identity).lottery(path);
  return (parent, token) => {
    const needed = draw(parent) < spec.probability * TICKETS;
    // Demand follows the real draws, so that a healthy run's amplification is 1 and not merely near it.
    if ((world.requests.flags[parent] & INHERITED) === 0) demand.own += (needed ? 1 : 0) - spec.probability;
    if (needed) start(parent, token);
    else ended(token, OK);
  };
}

function forgiving(world: World, prefix: string, { fallback }: CallSpec, ended: CallEnded): CallEnded {
  let forgiven = 0;
  if (fallback) {
    world.reporters.push(({ metrics }) => {
      metrics[`${prefix}.fallbacks`] = forgiven;
    });
  }
  return (token, outcome) => {
    if (statusOf(outcome) === OK || outcome === CANCELLED) ended(token, outcome);
    else {
      forgiven++;
      ended(token, fallback ? OK | DEGRADED : OK);
    }
  };
}
