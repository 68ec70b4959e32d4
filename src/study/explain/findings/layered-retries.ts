import { TIMEOUT } from "../../../fields/status.js";
import type { Factor } from "../spread.js";
import { about, layerInWords, type Rule } from "./rule.js";

/** A layer that a budget holds under this is no more than a safety net. */
const LEAST_MULTIPLIER = 1.5;
const MOST_NAMED = 4;

function multiplies({ cause, times }: Factor): boolean {
  return (cause === "retries" || cause === "hedging" || cause === "redelivery") && times >= LEAST_MULTIPLIER;
}

function factorInWords({ cause, path, times }: Factor): string {
  const where = cause === "redelivery" ? `deliveries from ${path[1]}` : `at ${layerInWords(path)}`;
  return `${times === Infinity ? "unlimited" : about(times)} ${where}`;
}

/** Reported once for each innermost layer, on the worst way to it. */
export const layeredRetries: Rule = {
  name: "layered-retries",
  *find({ graph, reaches, layers }) {
    const worst = new Map<string, { factors: Factor[]; product: number }>();
    // What fails behind a queue is not seen by those who publish to it, so each queue starts afresh.
    for (const node of graph.nodes.filter(({ section }) => section !== "services")) {
      for (const flow of reaches.sustained(node).direct.values()) {
        const factors = flow.factors.filter(multiplies);
        if (factors.length < 2) continue;
        const product = factors.reduce((total, { times }) => total * times, 1);
        const key = factors[factors.length - 1].path.join(".");
        if (product > (worst.get(key)?.product ?? 0)) worst.set(key, { factors, product });
      }
    }
    const byPath = new Map(layers.map(({ layer }) => [layer.path, layer]));
    for (const { factors, product } of worst.values()) {
      const [outer, inner] = factors.slice(-2);
      const [outerLayer, innerLayer] = [byPath.get(outer.path), byPath.get(inner.path)];
      const named = [...(factors.length > MOST_NAMED ? ["…"] : []), ...factors.slice(-MOST_NAMED).map(factorInWords)];
      const ownerWorks = outer.cause === "retries" && inner.cause === "retries" && !innerLayer?.spec.retry.owner;
      const afterTimeouts = outerLayer?.timesOut && outerLayer.retries[TIMEOUT] === 1;
      const options = [
        outer.cause === "retries" &&
          `set attempts: 1 at ${factors.length > 2 ? "the layers above" : layerInWords(outer.path)}`,
        ownerWorks && !afterTimeouts && "set retry.owner: true here",
        outer.cause === "redelivery" && inner.cause === "retries" && "set attempts: 1 here and leave it to the queue",
        `give ${outerLayer ? "each" : "this"} layer budget: {kind: ratio, ratio: 10%, floor: 0/s}`,
      ];
      const owned =
        innerLayer?.spec.retry.owner && afterTimeouts ? " owner does not stop a retry after a timeout above." : "";
      yield {
        path: [...inner.path, inner.cause === "hedging" ? "hedge" : "retry"],
        message: `Attempts multiply over ${factors.length} layers, ${product === Infinity ? "without bound" : `to ${about(product)}x`}: ${named.join(" × ")}.${owned}`,
        fix: `Retry at one layer: ${options.filter(Boolean).join(", or ")}.`,
      };
    }
  },
};
