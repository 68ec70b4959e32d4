import type { Scope } from "./spec.js";

/** The sizes of a hop. */
export interface Fleet {
  readonly callers: number;
  readonly targets: number;
}

/** Numbers the separate states of a defence: slot = caller × perCaller + target × perTarget. */
export interface Slots {
  readonly count: number;
  readonly perCaller: number;
  readonly perTarget: number;
}

export function slotsFor(scope: Scope, { callers, targets }: Fleet): Slots {
  if (scope === "fleet") return { count: 1, perCaller: 0, perTarget: 0 };
  if (scope === "call") return { count: callers, perCaller: 1, perTarget: 0 };
  return { count: callers * targets, perCaller: targets, perTarget: 1 };
}
