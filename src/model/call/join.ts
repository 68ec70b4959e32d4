import { CANCELLED, OK } from "../../fields/status.js";
import { defaulted, type Field, kinds, optional } from "../../fields/structure.js";
import { count } from "../../fields/values.js";
import { NONE, Rows } from "../../kernel/rows.js";
import type { CallEnded } from "../engine/call-site.js";
import { DEGRADED, type Outcome, statusOf } from "../engine/outcome.js";
import type { World } from "../engine/world.js";

export interface JoinSpec {
  kind: "all" | "quorum" | "best-effort";
  need?: number;
}

export const joinField: Field<JoinSpec> = kinds([
  ["all", {}],
  ["quorum", { need: optional(count(1), "Succeeds as soon as this many have; a majority if left out.") }],
  ["best-effort", { need: defaulted(count(), 1, "Waits for every branch, and succeeds if this many did.") }],
]);

export function successesNeeded({ kind, need }: JoinSpec, branches: number): number {
  return need ?? (kind === "quorum" ? Math.floor(branches / 2) + 1 : branches);
}

/** Waits for calls that run side by side, and reports once their outcome is decided. The rest run on. */
export class Join extends Rows {
  private readonly supply = this.newSupply();
  /** NONE once reported. */
  private token = new Int32Array(0);
  private succeeded = new Int32Array(0);
  private failed = new Int32Array(0);
  private marks = new Int32Array(0);
  private readonly branches: number;
  private readonly needed: number;
  private readonly waitsForAll: boolean;
  private readonly ended: CallEnded;

  constructor(world: World, spec: JoinSpec, branches: number, ended: CallEnded) {
    super(world.scenario.limits.inFlight);
    this.branches = branches;
    this.needed = successesNeeded(spec, branches);
    this.waitsForAll = spec.kind === "best-effort";
    this.ended = ended;
  }

  /** Returns the token for the branches. */
  begin(token: number): number {
    const join = this.supply.open();
    this.token[join] = token;
    this.succeeded[join] = this.failed[join] = this.marks[join] = 0;
    return join;
  }

  branchEnded(join: number, outcome: Outcome): void {
    const succeeded = statusOf(outcome) === OK;
    if (succeeded) {
      this.succeeded[join]++;
      this.marks[join] |= outcome & DEGRADED;
    } else this.failed[join]++;
    const token = this.token[join];
    const allEnded = this.succeeded[join] + this.failed[join] === this.branches;
    if (allEnded) this.supply.close(join);
    if (token === NONE) return;
    if (outcome === CANCELLED || this.failed[join] > this.branches - this.needed) this.report(join, outcome);
    else if (this.succeeded[join] >= this.needed && (allEnded || !this.waitsForAll)) {
      this.report(join, OK | this.marks[join]);
    }
  }

  private report(join: number, outcome: Outcome): void {
    const token = this.token[join];
    this.token[join] = NONE;
    this.ended(token, outcome);
  }
}
