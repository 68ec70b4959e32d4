import { SECOND } from "../../../kernel/time.js";
import type { Chosen } from "../../../policy/strategy.js";
import { pressureOn } from "../amplification.js";
import { type Allowance, allowanceOf } from "../budgets.js";
import { about, aboutDuration, type Rule, TIME_TO_ACT } from "./rule.js";
import { type ShareOfTraffic, shareOfTraffic } from "./share-of-traffic.js";

const SOUND_RATIO = 0.1;

/** How long every attempt must fail before it refuses a retry. */
function secondsToAct(
  budget: Chosen,
  allowance: Allowance,
  { perSecond, burst }: ShareOfTraffic,
  retries: number,
): number {
  if (budget.kind === "guard") {
    if (budget.start === "off") return 0;
    // It counts measurements, and skips those in which nothing happened.
    return (budget.streak as number) * Math.max((budget.every as number) / SECOND, perSecond > 0 ? 1 / perSecond : 0);
  }
  const beyondEach = retries - allowance.perCall;
  if (!(beyondEach > 0)) return Infinity;
  const reserve = allowance.reserve - (burst > 0 ? burst * beyondEach : 0);
  if (reserve < 0) return 0;
  const drain = (perSecond > 0 ? perSecond * beyondEach : 0) - allowance.perSecond;
  return drain > 0 ? reserve / drain : Infinity;
}

/** The option to blame, and a value for it that would act. */
function remedy(
  { kind, retryCost = 1 }: Chosen,
  { setBy }: Allowance,
  traffic: ShareOfTraffic,
  drains: boolean,
): [string, string] {
  const cost = (retryCost as number) || 1;
  const reserve = Math.max(1, Math.round(SOUND_RATIO * (10 * traffic.perSecond + traffic.burst)));
  if (kind === "guard") return ["streak", "5"];
  if (kind === "grpc") return ["maxTokens", String(Math.max(3, 2 * reserve))];
  if (kind === "tokens" && setBy !== "retryCost" && (drains || traffic.perSecond === 0))
    return ["size", String(reserve * cost)];
  if (setBy === "floor" || setBy === "refill") return [setBy, `${about(SOUND_RATIO * traffic.perSecond * cost)}/s`];
  if (setBy === "perRequest") return [setBy, String(about(SOUND_RATIO * cost))];
  return [setBy, setBy === "ratio" ? "10%" : setBy === "min" ? "0" : "1"];
}

export const laxBudget: Rule = {
  name: "lax-budget",
  *find(evidence) {
    for (const { hop, layer } of evidence.layers) {
      const { budget } = layer.spec;
      const traffic = budget && layer.attempts > 1 && shareOfTraffic(evidence, hop, layer, budget.scope);
      if (!traffic) continue;
      const pressure = pressureOn(hop, layer, budget.scope, traffic.perSecond * traffic.states);
      // A limit on retries at once is there for slow failures, so it is judged by those.
      const attemptSeconds = Math.min(layer.longestAttemptUs, TIME_TO_ACT) / SECOND;
      const allowance = allowanceOf(budget, { ...pressure, attemptSeconds });
      if (!allowance) continue;
      const us = secondsToAct(budget, allowance, traffic, layer.attempts - 1) * SECOND;
      if (us <= TIME_TO_ACT) continue;
      const [key, value] = remedy(budget, allowance, traffic, us < Infinity);
      const when = us === Infinity ? "never refuses a retry" : `refuses no retry for about ${aboutDuration(us)}`;
      const shared = traffic.states > 1 && key !== "ratio" && key !== "perRequest";
      yield {
        path: [...layer.path, "budget", key],
        message: `This budget ${when}, even if every attempt fails. ${traffic.inWords}.`,
        fix: `Set ${key}: ${value}${shared ? ", or share one budget with scope: fleet, as a gateway would" : ""}.`,
      };
    }
  },
};
