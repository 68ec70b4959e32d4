import { type Problem, RunRefused } from "../kernel/problem.js";
import type { Run } from "../metrics/run.js";

/** How a job ended, as plain data, so that it reads the same from a worker as from this thread. */
export type Outcome =
  { readonly run: Run } | { readonly refused: Problem } | { readonly workerDied: string } | { readonly bug: unknown };

export const OUT_OF_MEMORY =
  "there is not enough memory for this. Use fewer instances, seeds or --jobs, or less work in flight";

/** V8 tells a failed allocation from any other RangeError only by its words. */
export function isOutOfMemory(error: unknown): boolean {
  return error instanceof RangeError && /allocation failed|Invalid string length/.test(error.message);
}

export function outcomeOfError(error: unknown): Outcome {
  if (isOutOfMemory(error)) return { refused: { path: [], message: OUT_OF_MEMORY } };
  return error instanceof RunRefused ? { refused: { path: error.path, message: error.message } } : { bug: error };
}

/** A fault in retrystorm itself, with what it takes to make it happen again. */
export class InternalError extends Error {
  readonly scenario: string;
  readonly seed: number;

  constructor(scenario: string, seed: number, cause: unknown) {
    super(`${scenario}, seed ${seed}: ${cause instanceof Error ? cause.message : cause}`, { cause });
    this.name = "InternalError";
    this.scenario = scenario;
    this.seed = seed;
  }
}
