import { attemptsThatFit } from "../patience.js";
import { outlastedLimit } from "./inner-timeout.js";
import { aboutDuration, attemptsInWords, limitInWords, type Rule } from "./rule.js";

export const pastSla: Rule = {
  name: "past-sla",
  *find(evidence) {
    const { layers, slas, timeouts, slaIsStated, times } = evidence;
    for (const { hop, layer } of layers) {
      const limit = (slaIsStated ? slas : timeouts).atLayer(hop, layer);
      if (layer.attempts === 1 || limit?.afterwards !== "runs-on" || limit.leftUs <= 0) continue;
      if (layer.longestCallUs <= limit.leftUs || outlastedLimit(evidence, hop, layer)) continue;
      const attemptUs = layer.longestAttemptUs < Infinity ? layer.longestAttemptUs : times.callUs(hop);
      const fit = attemptsThatFit(layer, attemptUs, limit.leftUs);
      if (fit >= layer.attempts || layer.spec.deadline <= limit.leftUs) continue;
      const key = layer.spec.hedge ? "hedge" : "retry";
      const deadline = `deadline: ${aboutDuration(Math.floor(0.95 * limit.leftUs))}`;
      yield {
        path: [...layer.path, key, "attempts"],
        message:
          `It allows ${attemptsInWords(layer.attempts)} of ${aboutDuration(attemptUs)}, and with their waits ` +
          `${fit === 0 ? "none fits" : `only ${fit} fit${fit === 1 ? "s" : ""}`} in ${limitInWords(limit)}. ` +
          "The rest add load for an answer that comes too late.",
        fix: fit > 1 || (fit === 1 && key === "retry") ? `Set attempts: ${fit}, or ${deadline}.` : `Set ${deadline}.`,
      };
    }
  },
};
