import { SECOND } from "../../kernel/time.js";
import type { Chosen } from "../../policy/strategy.js";

/** What one budget meets while every attempt fails. */
export interface Pressure {
  readonly callsPerSecond: number;
  /** How long an attempt, and the wait before a retry, take on average. */
  readonly attemptSeconds: number;
  readonly waitSeconds: number;
}

/** What it lets through then. */
export interface Allowance {
  /** Retries that it has saved up. */
  readonly reserve: number;
  /** Retries for as long as the failure lasts, for each call and for each second. */
  readonly perCall: number;
  readonly perSecond: number;
  /** The option that does most to set these. */
  readonly setBy: string;
}

type Options = Readonly<Record<string, number>>;

const ALLOWANCES: Readonly<Record<string, (options: Options, pressure: Pressure, budget: Chosen) => Allowance>> = {
  ratio({ ratio, floor, window }, { callsPerSecond }, { earnedBy }) {
    const perCall = earnedBy === "request" ? ratio : 0;
    // Under steady traffic the window's worth is what flows through it, and no reserve on top.
    const reserve = callsPerSecond > 0 ? 0 : (floor * window) / SECOND;
    const setBy = perCall * callsPerSecond > floor || floor === 0 ? "ratio" : "floor";
    return { reserve, perCall, perSecond: floor, setBy };
  },
  tokens({ size, retryCost, perRequest, refill }, { callsPerSecond }) {
    if (retryCost === 0) return { reserve: Infinity, perCall: Infinity, perSecond: 0, setBy: "retryCost" };
    const setBy = perRequest * callsPerSecond > refill ? "perRequest" : "refill";
    return { reserve: size / retryCost, perCall: perRequest / retryCost, perSecond: refill / retryCost, setBy };
  },
  // By Little's law: a retry holds its place through its wait and its attempt.
  concurrency({ ratio, min }, { callsPerSecond, attemptSeconds, waitSeconds }) {
    const heldSeconds = attemptSeconds + waitSeconds;
    const unearnedSeconds = heldSeconds - ratio * attemptSeconds;
    const perCall = unearnedSeconds > 0 ? (ratio * attemptSeconds) / unearnedSeconds : Infinity;
    const perSecond = min === 0 ? 0 : min / heldSeconds;
    return perCall * callsPerSecond > perSecond || callsPerSecond === 0
      ? { reserve: min, perCall, perSecond: 0, setBy: "ratio" }
      : { reserve: 0, perCall: 0, perSecond, setBy: "min" };
  },
  grpc: ({ maxTokens }) => ({ reserve: maxTokens / 2, perCall: 0, perSecond: 0, setBy: "maxTokens" }),
  guard: () => ({ reserve: 0, perCall: 0, perSecond: 0, setBy: "streak" }),
};

/** Undefined for a plug-in's kind, about which nothing is known. */
export function allowanceOf(budget: Chosen, pressure: Pressure): Allowance | undefined {
  if (!Object.hasOwn(ALLOWANCES, budget.kind)) return undefined;
  return ALLOWANCES[budget.kind](budget as Options, pressure, budget);
}

/** The retries for each call that an allowance keeps up once its reserve is spent. */
export function lastingRetries({ perCall, perSecond }: Allowance, callsPerSecond: number): number {
  return perCall + (perSecond === 0 ? 0 : perSecond / callsPerSecond);
}
