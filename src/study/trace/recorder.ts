import { Users } from "../../model/client/users.js";
import type { World } from "../../model/engine/world.js";
import { COMPLETED, DEAD_LETTER, EXPIRED } from "../../model/queues/broker.js";
import { type Following, Notebook, outcomeName } from "./notebook.js";
import { onSubjectStarted, type Pick } from "./picker.js";
import { recordCalls } from "./record-calls.js";
import { recordRequests } from "./record-requests.js";
import type { Story } from "./story.js";

const FATES = { [COMPLETED]: "completed", [DEAD_LETTER]: "dead letter", [EXPIRED]: "expired" };

export interface Recording {
  /** Whether every story has been told to its end, so that the run may stop. */
  isComplete(): boolean;
  stories(): Story[];
}

/** Watches a second run of the same seed, and writes down all that happens on behalf of the picks. */
export function recordStories(world: World, picks: ReadonlyMap<number, Pick>): Recording {
  const following: Following = { requests: new Map(), calls: new Map() };
  const books = new Map<number, Notebook>();
  const { roots } = world.part(Users);

  onSubjectStarted(world, (serial, root, { kind, name }) => {
    if (!picks.has(serial)) return;
    const own = { number: roots.resubmissions[root] + 1, instance: world.requests.instance[root] };
    const book = new Notebook(world.queue, kind, name, kind === "operation" ? own : {});
    if (kind === "message") book.add(book.root, "queued", name);
    books.set(serial, book);
    following.requests.set(root, { book, step: book.root });
  });
  world.operationEnded.push((root, outcome) => end(following, root, outcomeName(outcome)));
  world.requestClosed.push((request) => {
    const { step, served } = following.requests.get(request) ?? {};
    if (!step) return;
    following.requests.delete(request);
    // The caller left while the answer was on its way back.
    const answered = served?.outcome !== undefined && served.outcome !== "cancelled";
    if (answered && served.outcome !== step.outcome) served.reply ??= "late";
  });
  recordMessages(world, following);
  for (const site of world.sites) recordCalls(world, site, following);
  for (const service of world.services.values()) recordRequests(service, following);

  return {
    isComplete: () => books.size === picks.size && following.requests.size + following.calls.size === 0,
    stories: () =>
      [...picks].map(([serial, pick]) => {
        const { root, truncated } = books.get(serial) as Notebook;
        return { ...pick, root, truncated };
      }),
  };
}

function end(following: Following, root: number, outcome: string): void {
  const followed = following.requests.get(root);
  if (!followed) return;
  followed.book.endLatest(followed.step, "work", "queued");
  Object.assign(followed.step, { until: followed.book.now, outcome });
  following.requests.delete(root);
}

function recordMessages(world: World, following: Following): void {
  const deliveries = new Map<Notebook, { made: number; running: number }>();
  world.rootOpened.push((delivery, message) => {
    const { book, step } = following.requests.get(message) ?? {};
    if (!book || step?.kind !== "message") return;
    const counts = deliveries.get(book) ?? { made: 0, running: 0 };
    deliveries.set(book, counts);
    book.endLatest(step, "queued");
    const details = { number: ++counts.made, instance: world.requests.instance[delivery] };
    const own = book.add(step, "delivery", step.name, details);
    if (!own) return;
    counts.running++;
    book.add(own, "work", step.name);
    following.requests.set(delivery, { book, step: own });
  });
  world.deliveryEnded.push((delivery, succeeded) => {
    const { book, step } = following.requests.get(delivery) ?? {};
    const counts = book && deliveries.get(book);
    if (!book || !step || !counts) return;
    if (!succeeded && !book.truncated && step.steps.length === 1) step.reason = "a poison message";
    end(following, delivery, succeeded ? "ok" : "failed");
    if (--counts.running === 0 && !succeeded && book.root.until === null) book.add(book.root, "queued", step.name);
  });
  world.messageEnded.push((message, fate) => end(following, message, FATES[fate]));
}
