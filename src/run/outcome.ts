import { type Problem, RunRefused } from "../kernel/problem.js";
import type { Run } from "../metrics/run.js";

/** How a job ended, as plain data, so that it reads the same from a worker as from this thread. */
export type Outcome =
  { readonly run: Run } | { readonly refused: Problem } | { readonly workerDied: string } | { readonly bug: unknown };

export function outcomeOfError(error: unknown): Outcome {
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
