import { attemptsInWords, type Rule } from "./rule.js";

export const noBackoff: Rule = {
  name: "no-backoff",
  *find({ layers }) {
    for (const { layer } of layers) {
      const { hedge, retry, budget } = layer.spec;
      // One quick second try, a try elsewhere, or one that a budget rations, is a sound design.
      if (hedge || budget || layer.attempts <= 2 || retry.instance === "other" || retry.instance === "next") continue;
      if (layer.waits.longest.totalUs(2) > 0) continue;
      yield {
        path: [...layer.path, "retry"],
        message: `It makes ${attemptsInWords(layer.attempts)} with no wait between them, so they meet the same failure.`,
        fix: "Add backoff: {kind: exponential, base: 100ms, cap: 10s} and jitter: full.",
      };
    }
  },
};
