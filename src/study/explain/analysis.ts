import type { Micros } from "../../kernel/time.js";
import type { Scenario } from "../../model/scenario.js";
import type { Strategies } from "../../policy/strategies.js";
import { type Reaches, reachesIn } from "./amplification.js";
import { buildCallGraph, type CallGraph, type Hop } from "./call-graph.js";
import type { Layer } from "./layers.js";
import { type Patience, patienceIn } from "./patience.js";
import { type HealthyTimes, healthyTimes, type Source, sourcesOf } from "./traffic.js";

/** What the figures and the findings are both worked out from. */
export interface Analysis {
  readonly graph: CallGraph;
  readonly layers: readonly { readonly hop: Hop; readonly layer: Layer }[];
  readonly times: HealthyTimes;
  readonly sources: readonly Source[];
  readonly reaches: Reaches;
  /** The limits at which a caller really leaves. */
  readonly timeouts: Patience;
  /** Those, and the time that users allow. */
  readonly slas: Patience;
  /** Whether that time was asked for, and is not just the default. */
  readonly slaIsStated: boolean;
}

export function analyse(scenario: Scenario, strategies: Strategies, statedSlaUs: Micros | undefined): Analysis {
  const graph = buildCallGraph(scenario, strategies);
  const times = healthyTimes();
  const sources = sourcesOf(graph.nodes, scenario.duration, times);
  return {
    graph,
    layers: graph.hops.flatMap((hop) => hop.layers.map((layer) => ({ hop, layer }))),
    times,
    sources,
    reaches: reachesIn(graph, sources),
    timeouts: patienceIn(times, Infinity),
    slas: patienceIn(times, statedSlaUs ?? scenario.slo.latency),
    slaIsStated: statedSlaUs !== undefined,
  };
}
