import { sum } from "../../metrics/arithmetic.js";
import { costSign } from "../../metrics/catalogue.js";
import type { Run } from "../../metrics/run.js";
import { estimate, pairedDifference } from "../../run/statistics.js";
import { valuesOf } from "../../run/summary.js";
import { type Expectation, judgeSeeds } from "../../scenario/expectation.js";
import { rankedBy } from "../ranking.js";

/** Each metric that the front trades, what its best is called, and the least gap in it that anyone would act on. */
export const TRADE_OFFS = [
  { metric: "effectiveDowntime", best: "least downtime", grain: 1 },
  { metric: "successRate", best: "most success", grain: 0.0001 },
  { metric: "amplification", best: "least load", grain: 0.01 },
  { metric: "latency.p99", best: "lowest latency", grain: 0.001 },
] as const;

export const NO_LOSS = "no loss of success";
/** Of today's failures, the share by which they may rise and still count as no loss. */
const LOSS_ALLOWED = 0.01;

export interface Merit {
  readonly missedGoals: readonly string[];
  /** How far it is from meeting them, which guides the search while nothing does; 0 if it meets them. */
  readonly shortfall: number;
  /** The share of runs that ended down. */
  readonly unrecovered: number;
  /** One for each trade-off, in grains; lower is better. */
  readonly costs: readonly number[];
}

function shortfallOf(goal: Expectation, runs: readonly Run[]): number {
  const { holds, seeds } = judgeSeeds(goal, runs);
  if (holds) return 0;
  const gaps = seeds.map(({ holds, actual, atLeast }) => {
    if (holds) return 0;
    const gap =
      actual === null || atLeast ? 1 : Math.abs(actual - goal.limit) / (Math.abs(actual) + Math.abs(goal.limit));
    return gap || Number.EPSILON;
  });
  return sum(gaps) / gaps.length;
}

function lossOfSuccess(runs: readonly Run[], today: readonly Run[]): number {
  const before = valuesOf(today.slice(0, runs.length), "successRate");
  const allowed = (1 - (estimate(before).mean ?? 1)) * LOSS_ALLOWED;
  return Math.max(0, (pairedDifference(before, valuesOf(runs, "successRate")).mean ?? 1) - allowed);
}

/** `today` holds the scenario's own runs, starting with the same seeds. */
export function meritOf(runs: readonly Run[], goals: readonly Expectation[], today: readonly Run[]): Merit {
  const shortfalls = goals.map((goal) => ({ text: goal.text, gap: shortfallOf(goal, runs) }));
  if (goals.length === 0) shortfalls.push({ text: NO_LOSS, gap: lossOfSuccess(runs, today) });
  return {
    missedGoals: shortfalls.filter(({ gap }) => gap > 0).map(({ text }) => text),
    shortfall: sum(shortfalls.map(({ gap }) => gap)),
    unrecovered: runs.filter(({ metrics }) => metrics.recovered === 0).length / runs.length,
    costs: TRADE_OFFS.map(({ metric, grain }) => {
      const { mean } = estimate(valuesOf(runs, metric));
      if (mean === null) return Number.MAX_VALUE;
      return Math.round((costSign(metric) * mean) / grain);
    }),
  };
}

interface Judged {
  readonly merit: Merit;
}

/** The weightiest first. Downtime that the end of a run cut short says little, so such runs count before it. */
function countsOf({ merit }: Judged): number[] {
  return [merit.shortfall, merit.unrecovered, ...merit.costs];
}

function byMerit<Item extends Judged>(items: readonly Item[]): Item[] {
  return rankedBy(items, countsOf);
}

/** Those that no other matches on every count and beats on one. Of equals, the first stands for all. */
export function frontOf<Item extends Judged>(items: readonly Item[]): Item[] {
  const counts = items.map(countsOf);
  const covers = (a: number, b: number): boolean => counts[a].every((count, key) => count <= counts[b][key]);
  return items.filter(
    (_, own) => !items.some((_, other) => other !== own && covers(other, own) && (other < own || !covers(own, other))),
  );
}

/** The best at each trade-off, among those that meet the goals. */
function championsOf<Item extends Judged>(items: readonly Item[]): (Item | undefined)[] {
  const meeting = items.filter(({ merit }) => merit.shortfall === 0);
  return TRADE_OFFS.map((_, index) => rankedBy(meeting, ({ merit }) => [merit.unrecovered, merit.costs[index]])[0]);
}

/** The best `count`, with room kept for those that are best at something else. */
export function survivors<Item extends Judged>(items: readonly Item[], count: number): Item[] {
  const ranked = byMerit(items);
  const champions = championsOf(ranked).filter((item) => item !== undefined);
  const front = frontOf(ranked).filter(({ merit }) => merit.shortfall === 0);
  const kept = new Set([...ranked.slice(0, Math.ceil(count / 3)), ...champions, ...front, ...ranked]);
  return byMerit([...kept].slice(0, count));
}
