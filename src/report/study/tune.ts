import type { Summary } from "../../run/summary.js";
import { NO_LOSS } from "../../study/tune/merit.js";
import type { TunedPolicy, TuneResult } from "../../study/tune/result.js";
import { finding, spoken, type Verdict } from "../findings/finding.js";
import { formatMetric, formatSeeds, formatShare, listOf, plural } from "../format.js";
import { formatEstimate } from "../key-metrics.js";
import { metricLabel } from "./tally.js";

export function summaryOf(policy: TunedPolicy): Summary {
  return { ...policy, runs: [] };
}

/** Policies on the front go by letters, since their descriptions are too long for a table. */
export function policyLetter(index: number): string {
  return String.fromCharCode(65 + index);
}

/** The trade-offs, then duplicates, money and what the goals name, where the scenario has them. */
export function tuneMetrics({ tradeOffs, today, front, goals }: TuneResult): string[] {
  const ofGoals = Object.keys(today.metrics).filter((name) =>
    goals.some((goal) => goal.split(/\s*[<>=!≤≥≠]/)[0] === name),
  );
  const ofQueues = Object.keys(today.metrics).filter((name) => /^queues\.[^.]+\.(?:oldestAge|deadLetters)$/.test(name));
  const names = new Set([...tradeOffs, "duplicates", "cost", ...ofQueues, ...ofGoals]);
  return [...names].filter(
    (name) => name !== "recovered" && [today, ...front].some(({ metrics }) => typeof metrics[name] === "number"),
  );
}

function shortcomings({ missedGoals, errorTrial }: TunedPolicy): string {
  return listOf([
    ...missedGoals.map((goal) => (goal === NO_LOSS ? "loses success" : `misses ${goal}`)),
    ...(errorTrial.passed ? [] : ["does too little against random errors"]),
  ]);
}

function headlineOf({ finding, front: [best], today, goals }: TuneResult): string {
  if (finding === "unmet")
    return `No policy that was tried ${goals.length > 0 ? "meets the goals" : "keeps today's success"} and copes with random errors.`;
  if (finding === "keep") return "Keep today's policy: none that was tried is clearly better.";
  const changes = ["effectiveDowntime", "successRate"]
    .filter((name) => best.metrics[name] !== null)
    .map(
      (name) => `${metricLabel(name)} of ${spoken(summaryOf(best), name)} (today ${spoken(summaryOf(today), name)})`,
    );
  return `Policy A ${[goals.length > 0 && "meets the goals", changes.length > 0 && `gives a ${changes.join(" and a ")}`].filter(Boolean).join(", and ")}.`;
}

export function tuneVerdict(result: TuneResult): Verdict {
  const { front, today, errorTrial, tried, droppedAtLimit, droppedByErrorTrial } = result;
  const [best] = front;
  const risen = ["duplicates", "cost"].filter((name) => (best?.metrics[name] ?? 0) > (today.metrics[name] ?? 0) * 1.01);
  const ofPolicies = front.flatMap((policy, index) =>
    finding(
      policyLetter(index),
      `${policy.description}.`,
      policy.bestAt.length > 0 && front.length > 1 && `It has the ${listOf(policy.bestAt, 4)}.`,
      !policy.confirmed && `It ${shortcomings(policy)}.`,
    ),
  );
  const { endings, seeds } = result.finding === "improved" ? best : today;
  const down = seeds.length - endings.recovered - endings.unjudged;
  return {
    tone: result.finding === "unmet" ? "bad" : down > 0 ? "mixed" : "good",
    headline: headlineOf(result),
    findings: [
      ...ofPolicies,
      ...finding("Today", !today.confirmed && `Today's policy ${shortcomings(today)}.`),
      ...finding(
        "Beware",
        down > 0 &&
          `${result.finding === "improved" ? "A" : "Today's policy"} does not recover in ${down} of ${plural(seeds.length, "seed")}.`,
        best?.unbounded && "A never gives up, and has no budget or breaker. Check it against a longer fault.",
        ...risen.map(
          (name) =>
            `A raises ${name} from ${formatMetric(name, today.metrics[name])} to ${formatMetric(name, best.metrics[name])}. Add a --goal to limit it.`,
        ),
      ),
      ...finding(
        "Errors",
        !errorTrial && "There are no users, so no policy was tried against random errors.",
        errorTrial &&
          `With ${formatShare(errorTrial.errorRate)} of requests failing at random and no other fault, a policy had to reach ${formatShare(errorTrial.needed)} success; no retries give ${formatShare(errorTrial.withoutRetries)}.`,
      ),
      ...finding(
        "Search",
        `${plural(tried, "policy", "policies")} were tried on ${formatSeeds(result.searchSeeds)}.`,
        droppedByErrorTrial > 0 && `${droppedByErrorTrial} failed against random errors.`,
        droppedAtLimit > 0 && `${droppedAtLimit} were stopped as runaway storms.`,
        `All figures are from fresh ${formatSeeds(result.freshSeeds)}.`,
      ),
    ],
  };
}

/** After the head, a row for today's policy and one for each on the front. */
export function tuneRows(result: TuneResult): string[][] {
  const names = tuneMetrics(result);
  const policies = [result.today, ...result.front];
  const tallied = policies.some(({ metrics }) => (metrics.recovered ?? 1) < 1);
  const row = (policy: TunedPolicy, index: number): string[] => [
    index === 0 ? "today" : policyLetter(index - 1),
    ...(tallied ? [`${policy.endings.recovered}/${policy.seeds.length}`] : []),
    ...names.map((name) => formatEstimate(summaryOf(policy), name)),
    ...(result.errorTrial ? [formatMetric("successRate", policy.errorTrial.successRate)] : []),
  ];
  const head = [
    "",
    ...(tallied ? ["recovered"] : []),
    ...names.map(metricLabel),
    ...(result.errorTrial ? ["under errors"] : []),
  ];
  return [head, ...policies.map(row)];
}
