import { CANCELLED, CONNECTION_FAILURE } from "../../fields/status.js";
import { NONE } from "../../kernel/rows.js";
import { SECOND } from "../../kernel/time.js";
import { NO_ANSWER } from "../../model/engine/outcome.js";
import type { Service } from "../../model/engine/service.js";
import { type Following, outcomeName } from "./notebook.js";
import { reasonInWords } from "./reasons.js";
import type { Step } from "./story.js";

/** Writes down the service's side: each request's queueing, work and answer. */
export function recordRequests(service: Service, following: Following): void {
  const { name, world } = service;
  const { requests } = world;
  const latestRejection = rejectionReader(service);
  const dropped: Step[] = [];

  service.arrived.push((request) => {
    const followed = following.requests.get(request);
    if (!followed) return;
    const instance = service.instanceSlots > 1 ? { instance: requests.instance[request] } : {};
    followed.served = followed.book.add(followed.step, "request", name, instance);
    if (followed.served) followed.book.add(followed.served, "queued", name);
    else following.requests.delete(request);
  });
  service.started.push((request) => {
    const { book, served } = following.requests.get(request) ?? {};
    if (!book || !served) return;
    leaveQueue(served, book.now);
    book.add(served, "work", name);
  });
  service.turnedAway.push((request, _, outcome) => {
    const reason = latestRejection();
    // A crash drops all that the instance holds, and then turns away the arrival that was one too many.
    if (reason === "crash") {
      for (const step of dropped) if (step.until === world.queue.nowUs / SECOND) step.reason ??= reasonInWords(reason);
      dropped.length = 0;
    }
    const served = following.requests.get(request)?.served;
    if (!served) return;
    served.reason = reasonInWords(reason);
    if (outcome !== NO_ANSWER) served.outcome = outcomeName(outcome);
  });
  service.finished.push((request, _, outcome) => {
    const served = following.requests.get(request)?.served;
    if (served) served.outcome = outcomeName(outcome);
  });
  service.answered.push((request, told) => {
    const { book, served } = following.requests.get(request) ?? {};
    if (!book || !served) return;
    leaveQueue(served, book.now);
    book.endLatest(served, "work");
    served.until = book.now;
    if (told !== NO_ANSWER) served.outcome ??= outcomeName(told);
    if (served.outcome === outcomeName(CONNECTION_FAILURE)) dropped.push(served);
    if (served.outcome === undefined || served.outcome === outcomeName(CANCELLED)) return;
    if (told === NO_ANSWER || served.outcome !== outcomeName(told)) served.reply = "lost";
    else if (requests.call[request] === NONE) served.reply = "late";
  });
}

/** A request that had a worker at once was never queued. */
function leaveQueue({ steps }: Step, now: number): void {
  const [queued] = steps;
  if (queued?.kind !== "queued" || queued.until !== null) return;
  if (queued.from === now) steps.shift();
  else queued.until = now;
}

/** Says which screen has just turned a request away: the one whose count has grown. It must be asked each time. */
function rejectionReader({ arrivalScreens, workerScreens }: Service): () => string {
  const seen = new Map<unknown, number>();
  function grew({ tally }: (typeof arrivalScreens)[number]): boolean {
    if (tally.count === (seen.get(tally) ?? 0)) return false;
    seen.set(tally, tally.count);
    return true;
  }
  return () => (arrivalScreens.find(grew) ?? workerScreens.find(grew))?.tally.name ?? "queueFull";
}
