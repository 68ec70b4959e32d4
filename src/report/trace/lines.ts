import type { Step } from "../../study/trace/story.js";
import { type Detail, foldCalls, foldTries, isTry, type Summary } from "./fold.js";
import { endingOf, formatBetween, placeOf } from "./words.js";

export interface Line {
  /** In seconds of the run; null for a summary. */
  readonly at: number | null;
  readonly depth: number;
  readonly text: string;
  readonly tone: "good" | "bad" | "plain";
}

function lasting(verb: string, { from, until }: Step): string {
  return until === null ? `${verb} until the run stopped` : `${verb} ${formatBetween(from, until)}`;
}

/** What a service or a handler did, apart from its calls. */
function workInWords(holder: Step): string[] {
  return holder.steps.flatMap((step) => {
    if (step.kind === "queued") return lasting("queued", step);
    return step.kind === "work" && step.until !== step.from ? lasting("worked", step) : [];
  });
}

function replyInWords({ reply, outcome, until }: Step, attempt: Step): string[] {
  if (outcome === "cancelled") return ["then cancelled"];
  if (reply === "lost") return [`its ${outcome} was lost`];
  if (reply !== "late" || until === null || attempt.until === null) return [];
  if (until <= attempt.until) return [`its ${outcome} was still on the way`];
  return [`answered ${outcome} ${formatBetween(attempt.until, until)} after the caller had left`];
}

function inBrackets(parts: readonly (string | undefined)[]): string {
  const given = parts.filter(Boolean);
  return given.length > 0 ? ` (${given.join(", ")})` : "";
}

function servedInWords(attempt: Step): string {
  const request = attempt.steps.find(({ kind }) => kind === "request");
  return request ? inBrackets([...workInWords(request), request.reason, ...replyInWords(request, attempt)]) : "";
}

/** A call's only step, if that is an attempt which ended as the call did: the two then share a line. */
function soleAttempt({ steps, outcome }: Step): Step | undefined {
  return steps.length === 1 && steps[0].kind === "attempt" && steps[0].outcome === outcome ? steps[0] : undefined;
}

function callInWords(call: Step): string {
  const sole = soleAttempt(call);
  const instance = call.instance ?? sole?.steps.find(({ kind }) => kind === "request")?.instance;
  // "No attempts are left" says nothing about a call that never had a second.
  const reason = sole ? call.reason?.replace(/^no attempts are left(?:; )?/, "") : call.reason;
  const isLayer = call.path?.split(".")[4] === "via";
  const head = isLayer
    ? `via ${call.name}${instance === undefined ? "" : ` to #${instance}`}`
    : `call ${placeOf({ ...call, instance })}`;
  return `${head}: ${endingOf(call)}${sole ? servedInWords(sole) : ""}${reason ? `; ${reason}` : ""}`;
}

function stepInWords(step: Step, parent: Step): string {
  switch (step.kind) {
    case "call":
      return callInWords(step);
    case "attempt": {
      const instance = step.steps.find(({ kind }) => kind === "request")?.instance;
      const where = instance === undefined || instance === parent.instance ? "" : ` to #${instance}`;
      return `attempt ${step.number}${step.hedge ? ", a hedge" : ""}${where}: ${endingOf(step)}${servedInWords(step)}`;
    }
    case "delivery":
      return `delivery ${step.number} to consumer ${step.instance}: ${endingOf(step)}${inBrackets([...workInWords(step), step.reason])}`;
    case "refusal":
      return `attempt ${step.number} is not sent: ${step.reason}`;
    case "held":
      return `${lasting("is held back", step)}: ${step.reason}`;
    case "queued":
      return step.until === null ? "still waits to be delivered" : `${lasting("waits", step)} to be delivered`;
    default:
      return lasting("waits", step);
  }
}

/** The steps that get lines of their own below a step's. */
function shownBelow(step: Step, detail: Detail): (Step | Summary)[] {
  if (step.kind === "message") {
    const noticeable = step.steps.filter(({ kind, from, until }) => kind !== "queued" || from !== until);
    return foldTries(noticeable, detail);
  }
  if (step.kind === "call") {
    const sole = soleAttempt(step);
    return sole ? shownBelow(sole, detail) : foldTries(step.steps, detail);
  }
  return foldCalls((step.steps.find(({ kind }) => kind === "request") ?? step).steps, detail);
}

export function* linesBelow(parent: Step, detail: Detail, depth = 0): Iterable<Line> {
  const lastOpened = parent.steps.findLast((step) => isTry(step) && step.steps.length > 0);
  for (const step of shownBelow(parent, detail)) {
    if (step.kind === "summary") {
      yield { at: null, depth, text: `… ${step.text}`, tone: "plain" };
      continue;
    }
    const failed = step.kind === "refusal" || (step.outcome !== undefined && step.outcome !== "cancelled");
    const tone = step.outcome === "ok" ? "good" : failed ? "bad" : "plain";
    yield { at: step.from, depth, text: stepInWords(step, parent), tone };
    if (detail.opens === "all" || !isTry(step) || step === lastOpened) yield* linesBelow(step, detail, depth + 1);
  }
}
