import type { LocatedProblem } from "../../../input/error.js";
import type { Problem } from "../../../kernel/problem.js";
import type { PolicyFinding } from "../explanation.js";
import { innerTimeout } from "./inner-timeout.js";
import { laxBreaker } from "./lax-breaker.js";
import { laxBudget } from "./lax-budget.js";
import { layeredRetries } from "./layered-retries.js";
import { noBackoff } from "./no-backoff.js";
import { noJitter } from "./no-jitter.js";
import { pastSla } from "./past-sla.js";
import { retried4xx } from "./retried-4xx.js";
import type { Evidence, Rule } from "./rule.js";
import { sustainedOverload } from "./sustained-overload.js";
import { unsafeWrite } from "./unsafe-write.js";

export const RULES: readonly Rule[] = [
  innerTimeout,
  pastSla,
  layeredRetries,
  noJitter,
  noBackoff,
  retried4xx,
  unsafeWrite,
  laxBudget,
  laxBreaker,
  sustainedOverload,
];

export function findingsOf(evidence: Evidence, locate: (problem: Problem) => LocatedProblem): PolicyFinding[] {
  return RULES.flatMap(({ name, find }) =>
    [...find(evidence)].map(({ fix, ...problem }) => ({ rule: name, ...locate(problem), fix })),
  ).sort((a, b) => (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0));
}
