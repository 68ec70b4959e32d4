import type { Status } from "../../fields/status.js";
import type { Path } from "../../kernel/problem.js";
import type { Micros } from "../../kernel/time.js";
import { createWait, newRetry, type WaitSpec } from "../../policy/retry.js";
import type { Strategies } from "../../policy/strategies.js";

/** Where in its range every jittered wait falls. */
export type Luck = "shortest" | "middling" | "longest";
const DRAWS: Record<Luck, number> = { shortest: 0, middling: 0.5, longest: 1 };

/** Waits past this many are taken to be as long as the last one. */
const MOST_WORKED_OUT = 4096;

/** The waits of one call at one luck. They come from the scenario's own strategies, so plug-ins work too. */
export class Waits {
  /** Entry n is the sum of the first n waits. */
  private readonly totalsUs: Micros[] = [0];
  private readonly waitsUs: Micros[] = [];
  private readonly nextUs: (retry: number) => Micros;

  constructor(nextUs: (retry: number) => Micros) {
    this.nextUs = nextUs;
  }

  /** The wait before a retry; 1 is the first. */
  beforeUs(retry: number): Micros {
    return this.waitsUs[this.workOut(retry) - 1];
  }

  totalUs(retries: number): Micros {
    const known = this.workOut(retries);
    return this.totalsUs[known] + repeated(retries - known, this.waitsUs[known - 1]);
  }

  /** When an attempt starts, if each one before it takes `attemptUs`; 1 is the first. */
  startUs(attempt: number, attemptUs: Micros): Micros {
    return repeated(attempt - 1, attemptUs) + this.totalUs(attempt - 1);
  }

  /** How many of `most` attempts start before a limit. The first always does. */
  attemptsBefore(limitUs: Micros, attemptUs: Micros, most: number): number {
    if (limitUs === Infinity) return attemptUs === Infinity ? 1 : most;
    const starts = (attempt: number): boolean => attempt <= most && this.startUs(attempt, attemptUs) < limitUs;
    let [yes, no] = [1, 2];
    for (; starts(no); [yes, no] = [no, no * 2]) if (no > Number.MAX_SAFE_INTEGER / 4) return Infinity;
    while (no - yes > 1) {
      const middle = Math.floor((yes + no) / 2);
      if (starts(middle)) yes = middle;
      else no = middle;
    }
    return yes;
  }

  private workOut(retries: number): number {
    const wanted = Math.min(retries, MOST_WORKED_OUT);
    for (let known = this.waitsUs.length; known < wanted; known++) {
      this.waitsUs.push(this.nextUs(known + 1));
      this.totalsUs.push(this.totalsUs[known] + this.waitsUs[known]);
    }
    return wanted;
  }
}

export type WaitsByLuck = Readonly<Record<Luck, Waits>>;

/** A backoff may depend on the failure. The extremes are taken over `statuses`, and the middle is the first one's. */
export function waitsByLuck(
  spec: WaitSpec,
  strategies: Strategies,
  path: Path,
  statuses: readonly Status[],
): WaitsByLuck {
  function at(luck: Luck, pick: (...waitsUs: Micros[]) => Micros): Waits {
    const wait = createWait(spec, strategies, () => DRAWS[luck], path);
    const retries = statuses.map((status) => ({ ...newRetry(), status }));
    return new Waits((number) => pick(...retries.map((retry) => wait(Object.assign(retry, { number })))));
  }
  return { shortest: at("shortest", Math.min), middling: at("middling", (us) => us), longest: at("longest", Math.max) };
}

/** A product in which zero wins over Infinity: nothing, however often, is nothing. */
export function repeated(times: number, each: number): number {
  return times === 0 || each === 0 ? 0 : times * each;
}
