import { statusTable, TIMEOUT } from "../../../fields/status.js";
import { randomStream } from "../../../kernel/random.js";
import { SECOND } from "../../../kernel/time.js";
import type { BreakerSpec } from "../../../model/call/spec.js";
import type { Strategies } from "../../../policy/strategies.js";
import { strategyFor } from "../../../policy/strategy.js";
import { aboutDuration, type Rule, TIME_TO_ACT } from "./rule.js";
import { type ShareOfTraffic, shareOfTraffic } from "./share-of-traffic.js";

const MOST_ATTEMPTS_TRIED = 200_000;

/** Shows the breaker's own rule evenly spaced calls whose attempts all fail. Very heavy traffic gets the benefit of the doubt. */
function opensInTime(
  spec: BreakerSpec,
  strategies: Strategies,
  traffic: ShareOfTraffic,
  attemptsEach: number,
): boolean {
  const clock = { nowUs: 0 };
  const rule = strategyFor(strategies.breakers, spec).create(spec, { slots: 1, clock, random: randomStream(0, []) });
  const attempt = { number: 1, status: 200, previousStatus: 0, failed: false, retryable: false, elapsedUs: 0 };
  // A window of the latest calls is full of successes when the failure starts.
  for (let sent = 0; traffic.perSecond > 0 && !spec.window && sent < (rule.sample ?? 0); sent++) rule.trips(0, attempt);
  const status = Math.max(TIMEOUT, statusTable(spec.on).indexOf(1));
  const failure = { ...attempt, status, failed: true, retryable: true };
  for (let sent = 0; sent < MOST_ATTEMPTS_TRIED; sent++) {
    const steadyCalls = Math.floor(sent / attemptsEach) + 1 - Math.ceil(traffic.burst);
    if (steadyCalls > 0 && traffic.perSecond === 0) return false;
    clock.nowUs = steadyCalls > 0 ? Math.round((steadyCalls * SECOND) / traffic.perSecond) : 0;
    if (clock.nowUs > TIME_TO_ACT) return false;
    if (rule.trips(0, failure)) return true;
  }
  return true;
}

export const laxBreaker: Rule = {
  name: "lax-breaker",
  *find(evidence) {
    for (const { hop, layer } of evidence.layers) {
      const { breaker } = layer.spec;
      const traffic = breaker && shareOfTraffic(evidence, hop, layer, breaker.scope);
      if (!traffic || opensInTime(breaker, evidence.graph.strategies, traffic, layer.attempts)) continue;
      const key = { rate: "minimumCalls", consecutive: "failures" }[breaker.kind];
      const seconds = Math.min(10, Number(breaker.window ?? Infinity) / SECOND / 2);
      const seen = Math.floor((traffic.perSecond * seconds + traffic.burst) * layer.attempts);
      const lowered = breaker.kind === "rate" && !breaker.window ? `calls and ${key}` : key;
      const options = [
        key && seen >= 2 ? `set ${lowered} to ${seen}` : "lower its threshold",
        traffic.states > 1 && "share one breaker with scope: fleet, as a gateway would",
      ];
      const fix = options.filter(Boolean).join(", or ");
      yield {
        path: [...layer.path, "breaker", ...(key ? [key] : [])],
        message: `This breaker is still closed after every attempt has failed for ${aboutDuration(TIME_TO_ACT)}. ${traffic.inWords}.`,
        fix: `${fix[0].toUpperCase()}${fix.slice(1)}.`,
      };
    }
  },
};
