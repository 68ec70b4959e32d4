import { TIMEOUT } from "../../fields/status.js";
import type { Path } from "../../kernel/problem.js";
import type { Micros } from "../../kernel/time.js";
import { sum } from "../../metrics/arithmetic.js";
import type { Hop, Node } from "./call-graph.js";
import type { Layer } from "./layers.js";
import { redeliveryOf } from "./redelivery.js";
import { remembered } from "./remembered.js";
import { type HealthyTimes, ownWorkUs } from "./traffic.js";
import { endsWithCaller } from "./windows.js";

/** How long someone above will wait. */
export interface Limit {
  /** The setting, and its value. */
  readonly path: Path;
  readonly wholeUs: Micros;
  /** What remains of it here, after the mean time of all else that a healthy request does. */
  readonly leftUs: Micros;
  /** What happens to the work here when it has passed. */
  readonly afterwards: "runs-on" | "cancelled" | "told";
}

export interface Patience {
  /** The tightest limit on a request at a node. */
  atNode(node: Node): Limit | undefined;
  /** The tightest on a whole call of a layer, not counting its own deadline. */
  atLayer(hop: Hop, layer: Layer): Limit | undefined;
  /** The tightest on one attempt at the hop's target. */
  atTarget(hop: Hop): Limit | undefined;
}

export const SLO_PATH: Path = ["slo", "latency"];

function tightest(limits: readonly (Limit | undefined)[]): Limit | undefined {
  return limits.reduce((best, limit) => (limit && limit.leftUs < (best?.leftUs ?? Infinity) ? limit : best), undefined);
}

function limitAt(path: Path, us: Micros, afterwards: Limit["afterwards"]): Limit | undefined {
  return us === Infinity ? undefined : { path, wholeUs: us, leftUs: us, afterwards };
}

function handedOn(limit: Limit | undefined, spentUs: Micros, cancels: boolean): Limit | undefined {
  if (!limit) return undefined;
  const afterwards = limit.afterwards === "cancelled" && !cancels ? "runs-on" : limit.afterwards;
  return { ...limit, leftUs: limit.leftUs - spentUs, afterwards };
}

/** Hands timeouts and deadlines down the graph, and with them `slaUs`, the time that users allow an operation. */
export function patienceIn(times: HealthyTimes, slaUs: Micros): Patience {
  const atNode = remembered((node: Node): Limit | undefined => {
    if (node.section === "clients") return limitAt(SLO_PATH, slaUs, "runs-on");
    if (node.section === "services") return tightest(node.incoming.map(atTarget));
    return limitAt([...node.path, "visibilityTimeout"], redeliveryOf(node).visibilityUs, "runs-on");
  });

  /** `depth` counts the layers above; past the last lies the target. */
  function atDepth(hop: Hop, depth: number): Limit | undefined {
    const above = atNode(hop.from);
    const stagesUs = times.stagesUs(hop.from);
    const elseUs = ownWorkUs(hop.from) + sum(stagesUs) - stagesUs[hop.stage];
    const afterwards = hop.call.propagateDeadline || above?.afterwards === "told" ? "told" : "cancelled";
    let limit = handedOn(above, elseUs, endsWithCaller(hop));
    for (const [index, { path, spec }] of hop.layers.slice(0, depth).entries()) {
      const own = (["timeout", "deadline"] as const).map((key) => limitAt([...path, key], spec[key], afterwards));
      const next = hop.layers[index + 1]?.spec;
      limit = handedOn(
        tightest([...own, limit]),
        next ? 0 : hop.roundTripUs,
        next ? !next.outlivesCaller : hop.call.cancel,
      );
    }
    return limit;
  }

  const atTarget = (hop: Hop): Limit | undefined => atDepth(hop, hop.layers.length);

  return { atNode, atTarget, atLayer: (hop, layer) => atDepth(hop, hop.layers.indexOf(layer)) };
}

/** How many whole attempts of `attemptUs`, with the longest waits between them, end within a time. */
export function attemptsThatFit(layer: Layer, attemptUs: Micros, withinUs: Micros): number {
  if (attemptUs > withinUs) return 0;
  const { hedge } = layer.spec;
  const gapUs = hedge ? Math.min(hedge.after, attemptUs) : attemptUs;
  const waits = layer.timesOut && layer.retries[TIMEOUT] === 1 ? layer.waitsAfter(TIMEOUT) : layer.waits;
  return waits.longest.attemptsBefore(Math.floor(withinUs - attemptUs) + 1, gapUs, Infinity);
}
