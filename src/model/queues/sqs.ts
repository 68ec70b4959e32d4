import { writeDuration } from "../../fields/units.js";
import { type Problem, RunRefused } from "../../kernel/problem.js";
import { RowLists } from "../../kernel/row-lists.js";
import { NONE } from "../../kernel/rows.js";
import { DAY, HOUR, MINUTE, type Micros } from "../../kernel/time.js";
import { waitKeys, waitsAtLuck } from "../../policy/retry.js";
import type { Strategies } from "../../policy/strategies.js";
import { defineQueueStyle, type MessageId, messageWait, type QueueStyle } from "./delivery.js";

const LONGEST = { delay: 15 * MINUTE, visibility: 12 * HOUR };
const RETRIES_CHECKED = 1000;

function pastLimit(what: keyof typeof LONGEST, us: Micros): string | undefined {
  if (us <= LONGEST[what]) return undefined;
  const name = what === "delay" ? "a message delay" : "a visibility timeout";
  return `SQS allows ${name} of at most ${writeDuration(LONGEST[what])}, not ${writeDuration(us)}`;
}

function* located(path: string[], message: string | undefined): Iterable<Problem> {
  if (message) yield { path, message };
}

/** A received message is hidden for a while, and comes back unless a handler has deleted it by then. */
export function sqsStyle(strategies: Strategies): QueueStyle {
  return defineQueueStyle({
    kind: "sqs",
    options: (f) => ({
      visibilityTimeout: f.defaulted(f.duration, "30s", "How long a message is hidden from its receipt; at most 12h."),
      delay: f.defaulted(f.duration, "0s", "How long a new message is hidden; at most 15m."),
      maxReceives: f.defaulted(
        f.orUnlimited(f.count(1, 1000)),
        "unlimited",
        "Deliveries before it goes to the dead-letter queue; unlimited means that there is none.",
      ),
      retention: f.defaulted(f.duration, "4d", "A message this old is lost; from 1m to 14d."),
      retryDelay: f.optional(
        f.orNone(
          f.mapping({
            ...waitKeys(strategies),
            by: f.defaulted(
              f.oneOf(["visibility", "delay"]),
              "visibility",
              "Changing its visibility (at most 12h), or sending it again with a delay (at most 15m).",
            ),
          }),
        ),
        "When a failed message comes back; when its visibility timeout ends if left out.",
      ),
    }),
    *problems({ visibilityTimeout, delay, retention, retryDelay, maxReceives }) {
      yield* located(["visibilityTimeout"], pastLimit("visibility", visibilityTimeout));
      yield* located(["delay"], pastLimit("delay", delay));
      if (retention < MINUTE || retention > 14 * DAY)
        yield { path: ["retention"], message: "SQS keeps messages for 1m to 14d" };
      if (!retryDelay) return;

      const longestUs = Math.max(...waitsAtLuck(retryDelay, strategies, Math.min(maxReceives, RETRIES_CHECKED), 1));
      const fault = pastLimit(retryDelay.by, Math.min(longestUs, 365 * DAY));
      yield* located(["retryDelay", "backoff"], fault && `${fault}. Give the backoff a lower cap`);
    },
    create({ visibilityTimeout, delay, maxReceives, retryDelay }, broker) {
      const { world, path, spec } = broker;
      const { requests, queue } = world;
      const visible = new RowLists(requests, 1);
      const wait = retryDelay && messageWait(broker, "retryDelay", retryDelay);
      // A ring, so that consumers take turns as long polls do.
      const idle = Int32Array.from({ length: spec.consumers }, (_, consumer) => consumer);
      let [firstIdle, idleCount] = [0, idle.length];

      const reappearance = queue.on(path, show);

      function show(message: MessageId): void {
        requests.timer[message] = NONE;
        visible.push(0, message);
        dispatch();
      }

      function hide(message: MessageId, forUs: Micros): void {
        withdraw(message);
        requests.timer[message] = queue.after(forUs, reappearance, message);
      }

      function withdraw(message: MessageId): void {
        if (requests.timer[message] === NONE) visible.remove(0, message);
        else queue.cancel(requests.timer[message]);
      }

      function dispatch(): void {
        while (idleCount > 0 && visible.total > 0) {
          const message = visible.first[0];
          // As in SQS, the limit is noticed by the receive that would pass it.
          if (broker.deliveriesOf(message) >= maxReceives) {
            broker.deadLetter(message);
            continue;
          }
          const consumer = idle[firstIdle];
          firstIdle = (firstIdle + 1) % idle.length;
          idleCount--;
          hide(message, visibilityTimeout);
          broker.deliver(message, consumer);
        }
      }

      function delayRetry(message: MessageId, number: number): void {
        if (!wait || !retryDelay || number !== broker.deliveriesOf(message)) return;
        const waitUs = wait(message, number);
        const fault = pastLimit(retryDelay.by, waitUs);
        if (fault) throw new RunRefused([...path, "retryDelay"], `${fault}. Give the backoff a lower cap`);
        hide(message, waitUs);
      }

      return {
        ready: () => visible.total,
        withdraw,
        enqueue(message) {
          if (delay === 0) show(message);
          else requests.timer[message] = queue.after(delay, reappearance, message);
        },
        handled(message, consumer, number, succeeded) {
          idle[(firstIdle + idleCount++) % idle.length] = consumer;
          if (broker.inBacklog(message)) {
            if (succeeded) broker.complete(message);
            else delayRetry(message, number);
          }
          dispatch();
        },
      };
    },
  });
}
