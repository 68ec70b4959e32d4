import { defaulted, type Field } from "../../fields/structure.js";
import { duration, orNever } from "../../fields/values.js";
import type { Path } from "../../kernel/problem.js";
import type { Micros } from "../../kernel/time.js";
import { type Chosen, definer, type Strategy } from "../../policy/strategy.js";
import type { Service } from "../engine/service.js";

/** Something that happens to a service for a while: a fault, or an operator's action. */
export interface TimedSpec extends Chosen {
  readonly target: string;
  readonly at: Micros;
  /** Absent for what takes no time. */
  readonly for?: Micros;
}

export interface FaultSpec extends TimedSpec {
  readonly instances?: number;
}

export interface FaultContext {
  readonly service: Service;
  readonly path: Path;
  /** It affects the instances below this number. */
  readonly instances: number;
}

/** Both run before any arrival at the same instant. */
export interface Fault {
  begin(): void;
  end?(): void;
}

export type FaultStrategy = Strategy<FaultContext, Fault>;
export const defineFault = definer<FaultContext, Fault>();

export const lasting: { for: Field<Micros> } = {
  for: defaulted(orNever(duration), "none", "How long it lasts; to the end of the run if left out."),
};

/** A fault that puts each hook in its list for as long as it lasts, so that it costs nothing at other times. */
export function hooking(...entries: readonly Placement[]): Fault {
  return {
    begin() {
      for (const { list, hook, first } of entries) list.splice(first ? 0 : list.length, 0, hook);
    },
    end() {
      for (const { list, hook } of entries) list.splice(list.indexOf(hook), 1);
    },
  };
}

interface Placement {
  readonly list: unknown[];
  readonly hook: unknown;
  readonly first: boolean;
}

export function first<Hook>(list: Hook[], hook: NoInfer<Hook>): Placement {
  return { list, hook, first: true };
}

export function last<Hook>(list: Hook[], hook: NoInfer<Hook>): Placement {
  return { list, hook, first: false };
}

/** Runs `action` for each affected instance after the fault begins and after it ends. */
export function thenForEach(fault: Fault, instances: number, action: (instance: number) => void): Fault {
  const after = (step: () => void) => (): void => {
    step();
    for (let instance = 0; instance < instances; instance++) action(instance);
  };
  return { begin: after(() => fault.begin()), end: after(() => fault.end?.()) };
}
