import { writeDuration } from "../../../fields/units.js";
import type { Path, Problem } from "../../../kernel/problem.js";
import { MINUTE, type Micros } from "../../../kernel/time.js";
import { toDigits } from "../../quantity.js";
import type { Analysis } from "../analysis.js";
import type { ExplainedLoad } from "../explanation.js";
import { type Limit, SLO_PATH } from "../patience.js";

export interface Evidence extends Analysis {
  readonly loads: readonly ExplainedLoad[];
}

export interface Flaw extends Problem {
  readonly fix: string;
}

export interface Rule {
  readonly name: string;
  find(evidence: Evidence): Iterable<Flaw>;
}

/** A defence that needs longer than this, with every attempt failing, is too lax. */
export const TIME_TO_ACT: Micros = MINUTE;

export function about(value: number): number {
  return value < 100 ? toDigits(value, 2) : Math.round(value);
}

export function aboutDuration(us: Micros): string {
  return writeDuration(us > 10 * MINUTE ? Math.round(us / MINUTE) * MINUTE : Math.round(toDigits(us, 3)));
}

export function attemptsInWords(attempts: number): string {
  return attempts === Infinity ? "unlimited attempts" : `${attempts} attempt${attempts === 1 ? "" : "s"}`;
}

/** "api → db", or "api → db via mesh". */
export function layerInWords([, caller, , call, key, layer]: Path): string {
  return `${caller} → ${call}${key === "via" ? ` via ${layer}` : ""}`;
}

export function limitInWords({ path, wholeUs }: Limit): string {
  const length = writeDuration(wholeUs);
  if (path === SLO_PATH) return `the SLA of ${length}`;
  if (path.length === 3) return `the ${length} visibility timeout of ${path[1]}`;
  return `the ${length} ${path.at(-1)} of ${layerInWords(path.slice(0, -1))}`;
}
