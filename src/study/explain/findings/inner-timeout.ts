import { writeDuration } from "../../../fields/units.js";
import type { Micros } from "../../../kernel/time.js";
import type { Analysis } from "../analysis.js";
import type { Hop } from "../call-graph.js";
import type { Layer } from "../layers.js";
import type { Limit } from "../patience.js";
import { aboutDuration, limitInWords, type Rule } from "./rule.js";

/** The limit above that a layer's first attempt can outlast, unless the layer is told of it. */
export function outlastedLimit({ timeouts }: Analysis, hop: Hop, layer: Layer): Limit | undefined {
  const outer = timeouts.atLayer(hop, layer);
  if (!outer || outer.afterwards === "told") return undefined;
  const ownUs = Math.min(layer.spec.timeout, layer.spec.deadline);
  // Equal limits do no harm where the outer one stops the inner.
  const longer = outer.afterwards === "cancelled" ? ownUs > outer.wholeUs : ownUs >= outer.wholeUs;
  return ownUs < Infinity && longer ? outer : undefined;
}

function harm({ section, caller }: Hop, outer: Limit): string {
  if (outer.afterwards === "cancelled") return "It can never fire, so a slow attempt is never retried here.";
  if (section === "queues") return "A message is delivered again while its handler is still waiting.";
  return `${caller} goes on waiting after its caller has given up.`;
}

export const innerTimeout: Rule = {
  name: "inner-timeout",
  *find(evidence) {
    for (const { hop, layer } of evidence.layers) {
      const outer = outlastedLimit(evidence, hop, layer);
      if (!outer) continue;
      const key = layer.spec.timeout <= layer.spec.deadline ? "timeout" : "deadline";
      const ownUs = layer.spec[key];
      const fitsUs: Micros = Math.floor(0.9 * outer.leftUs);
      const lower = fitsUs > 0 ? `Set ${key} to ${aboutDuration(fitsUs)} or less, or raise` : "Raise";
      yield {
        path: [...layer.path, key],
        message: `This ${writeDuration(ownUs)} ${key} is ${ownUs > outer.wholeUs ? "longer than" : "as long as"} ${limitInWords(outer)}. ${harm(hop, outer)}`,
        fix: `${lower} ${outer.path.join(".")} above ${writeDuration(ownUs)}.`,
      };
    }
  },
};
