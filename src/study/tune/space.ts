import type { Random } from "../../kernel/random.js";
import { MILLISECOND, SECOND } from "../../kernel/time.js";

/** A defence as a scenario would have it, and in a few words. */
export interface Defence {
  readonly written: Readonly<Record<string, unknown>>;
  readonly words: string;
}

function ratioBudget(ratio: string): Defence {
  return { written: { kind: "ratio", ratio, window: "10s", floor: "1/s" }, words: `${ratio} budget` };
}

function tokenBudget(size: number): Defence {
  return { written: { kind: "tokens", size, perSuccess: 0.2 }, words: `${size}-token budget` };
}

function consecutiveBreaker(failures: number, openFor: string): Defence {
  return {
    written: { kind: "consecutive", failures, openFor },
    words: `${openFor} breaker after ${failures} failures`,
  };
}

function rateBreaker(calls: number, openFor: string, retriesOnly = false): Defence {
  return {
    written: { kind: "rate", failureRate: "50%", calls, openFor, ...(retriesOnly && { retriesOnly }) },
    words: `${openFor} breaker${retriesOnly ? " on retries" : ""} at 50% of ${calls} calls`,
  };
}

/** Which layers retry; the others make one attempt. */
export type Placement = "every" | "outermost" | "innermost";

/** What is searched. Null is given twice, since going without is as likely to be right as any two settings. */
const CHOICES = {
  attempts: [2, 3, 4, 6, 10, Infinity],
  baseUs: [10, 30, 100, 300, 1000].map((ms) => ms * MILLISECOND),
  capUs: [1, 3, 10, 30, 60].map((seconds) => seconds * SECOND),
  jitter: ["full", "equal", "decorrelated", "none"],
  timeoutFactor: [0.5, 1, 1, 2, 4],
  budget: [null, null, ratioBudget("10%"), ratioBudget("25%"), tokenBudget(10), tokenBudget(100)],
  breaker: [
    null,
    null,
    consecutiveBreaker(5, "1s"),
    consecutiveBreaker(10, "5s"),
    rateBreaker(20, "2s"),
    rateBreaker(100, "10s"),
    rateBreaker(20, "5s", true),
  ],
};

export type Policy = { readonly [Key in keyof typeof CHOICES]: (typeof CHOICES)[Key][number] } & {
  readonly placement: Placement;
};

/** A few quick retries and nothing else, which is all that random errors call for. */
export const PLAIN_RETRIES: Policy = {
  attempts: 3,
  baseUs: 10 * MILLISECOND,
  capUs: SECOND,
  jitter: "full",
  timeoutFactor: 1,
  budget: null,
  breaker: null,
  placement: "every",
};

export const NO_RETRIES: Policy = { ...PLAIN_RETRIES, attempts: 1 };

/** Draws policies. The same stream gives the same ones. */
export class Space {
  private readonly choices: Readonly<Record<string, readonly unknown[]>>;
  private readonly random: Random;

  constructor(placements: readonly Placement[], random: Random) {
    this.choices = { ...CHOICES, placement: placements };
    this.random = random;
  }

  any(): Policy {
    return Object.fromEntries(Object.entries(this.choices).map(([key, values]) => [key, this.pick(values)])) as Policy;
  }

  /** The same policy with one or two settings drawn anew. */
  near(policy: Policy): Policy {
    const keys = Object.keys(this.choices);
    const changed = [this.pick(keys), this.pick(keys)].map((key) => [key, this.pick(this.choices[key])]);
    return { ...policy, ...Object.fromEntries(changed) };
  }

  private pick<Value>(values: readonly Value[]): Value {
    return values[Math.floor(this.random() * values.length)];
  }
}
