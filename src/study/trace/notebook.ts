import { OK, statusName } from "../../fields/status.js";
import { type Clock, SECOND } from "../../kernel/time.js";
import { DEGRADED, type Outcome, statusOf } from "../../model/engine/outcome.js";
import type { Step, StepKind } from "./story.js";

export const MOST_STEPS = 20_000;

type Details = Partial<Omit<Step, "kind" | "name" | "steps">>;

/** One story as it is being written. */
export class Notebook {
  readonly root: Step;
  truncated = false;
  private count = 1;
  private readonly clock: Clock;

  constructor(clock: Clock, kind: StepKind, name: string, details: Details) {
    this.clock = clock;
    this.root = this.step(kind, name, details);
  }

  get now(): number {
    return this.clock.nowUs / SECOND;
  }

  /** Undefined once the story is full. */
  add(parent: Step, kind: StepKind, name: string, details: Details = {}): Step | undefined {
    this.truncated ||= this.count++ >= MOST_STEPS;
    if (this.truncated) return undefined;
    const step = this.step(kind, name, details);
    parent.steps.push(step);
    return step;
  }

  /** Ends the parent's latest step if it is of one of these kinds and is still going on. */
  endLatest(parent: Step, ...kinds: StepKind[]): void {
    const latest = parent.steps.at(-1);
    if (latest && kinds.includes(latest.kind)) latest.until ??= this.now;
  }

  private step(kind: StepKind, name: string, details: Details): Step {
    return { kind, name, from: this.now, until: null, ...details, steps: [] };
  }
}

export function outcomeName(outcome: Outcome): string {
  if (statusOf(outcome) !== OK) return statusName(statusOf(outcome));
  return outcome & DEGRADED ? "degraded" : "ok";
}

/** A row of the engine that belongs to a story. */
export interface Followed {
  readonly book: Notebook;
  readonly step: Step;
}

export interface FollowedRequest extends Followed {
  /** The service's view of an attempt, once it has arrived. */
  served?: Step;
  readonly hasTimeout?: boolean;
}

export interface FollowedCall extends Followed {
  /** Why it ends, if it ends now. */
  ending?: string;
}

/** The rows that are being followed, each until it is closed. */
export interface Following {
  readonly requests: Map<number, FollowedRequest>;
  readonly calls: Map<number, FollowedCall>;
}
