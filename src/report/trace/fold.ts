import type { Step } from "../../study/trace/story.js";
import { formatCount, listOf, plural } from "../format.js";

/** Stands for steps that are left out. */
export interface Summary {
  readonly kind: "summary";
  readonly text: string;
}

/** How much to show: attempts or deliveries at the start and the end of a long run, and kinds of fan-out branch. */
export interface Detail {
  readonly first: number;
  readonly last: number;
  readonly branchKinds: number;
  /** Which attempts have what happened inside them shown too. */
  readonly opens: "all" | "last";
}

export function isTry({ kind }: Step): boolean {
  return kind === "attempt" || kind === "delivery" || kind === "refusal";
}

function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

function resultOf({ kind, outcome = "unfinished", reason }: Step): string {
  return kind === "refusal" ? `not sent (${reason})` : outcome;
}

/** "30 × 503, 2 × timeout". */
function tally(steps: readonly Step[]): string {
  const groups = groupBy(steps, resultOf).sort((a, b) => b.length - a.length);
  return listOf(
    groups.map((group) => `${formatCount(group.length)} × ${resultOf(group[0])}`),
    4,
  );
}

/** Keeps the first and the last of many attempts or deliveries, with the waits among them. */
export function foldTries(steps: readonly Step[], { first, last }: Detail): (Step | Summary)[] {
  const tries = steps.filter(isTry);
  if (tries.length <= first + last + 1) return [...steps];
  const hidden = tries.slice(first, -last);
  const [one, many] = hidden[0].kind === "delivery" ? ["delivery", "deliveries"] : ["attempt", "attempts"];
  const text = `${plural(hidden.length, `more ${one}`, `more ${many}`)}: ${tally(hidden)}`;
  const before = steps.slice(0, steps.indexOf(hidden[0]));
  return [...before, { kind: "summary", text }, ...steps.slice(steps.indexOf(tries[tries.length - last]))];
}

/** What happened in a step and below it, without the times. */
function shapeOf(step: Step): string {
  const inner = step.steps.filter(({ kind }) => kind !== "queued" && kind !== "work").map(shapeOf);
  return `${step.kind} ${step.outcome} ${step.reason} ${step.reply}(${inner.join()})`;
}

function lengthOf({ from, until }: Step): number {
  return (until ?? Number.MAX_VALUE) - from;
}

/** "#0–14, #20 and #31". */
function shardsInWords(branches: readonly Step[]): string {
  const runs: [number, number][] = [];
  for (const shard of branches.map(({ instance = 0 }) => instance).sort((a, b) => a - b)) {
    const run = runs.at(-1);
    if (run?.[1] === shard - 1) run[1] = shard;
    else runs.push([shard, shard]);
  }
  const named = runs.slice(0, 4).map(([low, high]) => (low === high ? `#${low}` : `#${low}–${high}`));
  return named.join(", ") + (runs.length > named.length ? ", …" : "");
}

/** Of a fan-out's branches that went the same way, keeps the slowest. Those that failed come first. */
function foldBranches(branches: readonly Step[], { branchKinds }: Detail): (Step | Summary)[] {
  const failed = (step: Step): number => Number(step.outcome !== "ok");
  const ranked = branches.toSorted((a, b) => failed(b) - failed(a) || lengthOf(b) - lengthOf(a));
  const groups = groupBy(ranked, shapeOf);
  const shown = groups.slice(0, branchKinds).flatMap(([slowest, ...alike]): (Step | Summary)[] => {
    if (alike.length === 0) return [slowest];
    const text = `${plural(alike.length, "other shard")} went the same way, none slower: ${shardsInWords(alike)}`;
    return [slowest, { kind: "summary", text }];
  });
  const rest = groups.slice(branchKinds).flat();
  if (rest.length === 0) return shown;
  return [...shown, { kind: "summary", text: `${plural(rest.length, "more shard")}: ${tally(rest)}` }];
}

export function foldCalls(steps: readonly Step[], detail: Detail): (Step | Summary)[] {
  const calls = steps.filter(({ kind }) => kind === "call");
  return groupBy(calls, ({ path = "" }) => path).flatMap((group) => foldBranches(group, detail));
}
