import { meanUs } from "../../fields/time.js";
import type { Path } from "../../kernel/problem.js";
import { type CallEnded, CallSite, type Link, type Target } from "../engine/call-site.js";
import type { Demand } from "../engine/demand.js";
import { Service } from "../engine/service.js";
import type { RequestId } from "../engine/tables.js";
import type { World } from "../engine/world.js";
import { OpenCalls } from "../lineage/open-calls.js";
import type { InheritedDeadlines } from "./deadlines.js";
import { Join } from "./join.js";
import { installLayer, type PolicyChange } from "./layer.js";
import { Relay } from "./relay.js";
import { installRouting } from "./routing.js";
import { type CallSpec, layersOf } from "./spec.js";

/** Starts something on behalf of a request. Its outcome goes, with the token, to whoever built it. */
export type Start = (parent: RequestId, token: number) => void;

/** What calls need to know of the scenario as a whole. */
export interface Topology {
  readonly targets: ReadonlyMap<string, Target & { readonly demand: Demand }>;
  readonly inheritedDeadlines: InheritedDeadlines | undefined;
  /** Whether calling it can commit a side effect that no idempotency key on the way protects. */
  isUnsafe(call: CallSpec, target: string): boolean;
  changesTo(layer: Path): PolicyChange[];
  /** Lets other features see a finished hop: its sites, outermost first. */
  hopBuilt(call: CallSpec, target: string, sites: readonly CallSite[]): void;
}

export interface Caller {
  readonly path: Path;
  readonly instances: number;
  readonly demand: Demand;
}

/** One call of a scenario, from its outermost layer of policy to the network. */
export function buildHop(
  world: World,
  topology: Topology,
  caller: Caller,
  spec: CallSpec,
  targetName: string,
  ended: CallEnded,
): Start {
  const { requests } = world;
  const target = topology.targets.get(targetName) as Target & { demand: Demand };
  const service = target instanceof Service ? target : undefined;
  const branches = spec.route === "all" ? (service?.instances ?? 1) : 1;
  const join = spec.route === "all" ? new Join(world, spec.join ?? { kind: "all" }, branches, ended) : undefined;
  target.demand.receive(caller.demand, branches);

  const layers = layersOf(spec, caller.path);
  const meanNetworkUs = meanUs(spec.network);
  const network = meanNetworkUs === 0 ? undefined : world.sampler(spec.network, [...caller.path, "network"]);
  const sites: CallSite[] = [];
  let link: Link = { target, network, cancels: spec.cancel };
  for (const { path, layer } of layers.slice(1).reverse()) {
    const relay = new Relay(world, path, link, layer.proxy);
    sites.unshift(relay.inner);
    // The layers share a process or a machine, so no time passes between them.
    link = { target: relay, network: undefined, cancels: !layer.outlivesCaller };
  }
  const outer = new CallSite(world, caller.path, link, join ? (row, outcome) => join.branchEnded(row, outcome) : ended);
  sites.unshift(outer);

  for (const [index, { path, layer }] of layers.entries()) {
    installLayer(world, sites[index], layer, {
      fleet: { callers: caller.instances, targets: service?.instanceSlots ?? 1 },
      meanNetworkUs,
      propagatesDeadline: spec.propagateDeadline,
      inheritedDeadlines: topology.inheritedDeadlines,
      unsafe: topology.isUnsafe(spec, targetName),
      changes: topology.changesTo(path),
    });
  }
  if (service && !join) {
    const last = layers.length - 1;
    installRouting(sites[last], service, spec, layers[last].layer.retry.instance, caller.instances);
  }
  if (spec.cancel) world.part(OpenCalls).cancelsLeftovers.add(outer);
  topology.hopBuilt(spec, targetName, sites);

  if (!join) return (parent, token) => outer.open(parent, token, requests.instance[parent], 0);
  // In a fixed order, the first shard would win every tie for a shared budget.
  const shards = Int32Array.from({ length: branches }, (_, shard) => shard);
  const random = world.random([...caller.path, "order"]);
  return (parent, token) => {
    const row = join.begin(token);
    for (let left = branches; left > 0; left--) {
      const place = (random() * left) | 0;
      const shard = shards[place];
      shards[place] = shards[left - 1];
      shards[left - 1] = shard;
      outer.open(parent, row, requests.instance[parent], shard);
    }
  };
}
