import { isPermanent } from "../../../fields/status.js";
import type { Rule } from "./rule.js";

export const retried4xx: Rule = {
  name: "retried-4xx",
  *find({ layers }) {
    for (const { layer } of layers) {
      const futile = layer.on.filter((word) => word === "4xx" || isPermanent(Number(word)));
      if (layer.attempts === 1 || futile.length === 0) continue;
      const kept = new Set([
        ...layer.on.filter((word) => !futile.includes(word)),
        ...(futile.includes("4xx") ? ["429"] : []),
      ]);
      yield {
        path: [...layer.path, layer.spec.hedge ? "hedge" : "retry", "on"],
        message: `It retries ${futile.join(", ")}. Such a request is itself at fault, and fails the same way each time.`,
        fix: kept.size > 0 ? `Set on: [${[...kept].join(", ")}].` : "Set attempts: 1.",
      };
    }
  },
};
