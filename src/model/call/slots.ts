import { type Path, RunRefused } from "../../kernel/problem.js";
import type { Scope } from "./spec.js";

const MOST_SLOTS = 4_000_000;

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

export function slotsFor(scope: Scope, { callers, targets }: Fleet, path: Path): Slots {
  if (scope === "fleet") return { count: 1, perCaller: 0, perTarget: 0 };
  if (scope === "call") return { count: callers, perCaller: 1, perTarget: 0 };
  if (callers * targets > MOST_SLOTS) {
    throw new RunRefused(
      path,
      `${callers} callers × ${targets} targets are past the limit of ${MOST_SLOTS} separate states. ` +
        "Use fewer instances, or a wider scope",
    );
  }
  return { count: callers * targets, perCaller: targets, perTarget: 1 };
}
