import { RowLists } from "../../kernel/row-lists.js";
import { NONE } from "../../kernel/rows.js";
import { adviseOnRetries, attemptsField, waitKeys } from "../../policy/retry.js";
import type { Strategies } from "../../policy/strategies.js";
import { defineQueueStyle, type MessageId, messageWait, type QueueStyle } from "./delivery.js";

/**
 * Each consumer works through its partitions in order, so a message that is retried in place blocks them all.
 * Each retry topic has as many partitions and consumers again. A lane is one consumer's share of one topic.
 */
export function kafkaStyle(strategies: Strategies): QueueStyle {
  return defineQueueStyle({
    kind: "kafka",
    options: (f) => ({
      partitions: f.optional(f.count(1, 1_000_000), "Each is read by one consumer; as many as consumers if left out."),
      retry: f.defaulted(
        f.mapping(
          {
            attempts: f.defaulted(attemptsField, 1, "Deliveries in each topic, including the first."),
            ...waitKeys(strategies),
          },
          adviseOnRetries,
        ),

        {},
        "Retries in place, which block the consumer.",
      ),
      retryTopics: f.defaulted(
        f.list(f.positiveDuration, 0, 20),
        [],
        "The delays of the topics that a failed message goes through before the dead-letter topic.",
      ),
      retention: f.defaulted(f.orNever(f.positiveDuration), "7d", "A message this old is lost."),
    }),
    *problems({ retry, retryTopics, retention }) {
      if (retry.attempts === Infinity && retryTopics.length > 0) {
        yield { path: ["retryTopics"], message: "with unlimited attempts in place, no message reaches a retry topic" };
      }
      for (const [tier, delayUs] of retryTopics.entries()) {
        const path = ["retryTopics", tier];
        if (delayUs < retryTopics[tier - 1]) yield { path, message: "this delay is shorter than the tier before it" };
        if (delayUs >= retention)
          yield { path, message: "this delay is longer than retention, so its messages would be lost" };
      }
    },
    create({ partitions: given, retry, retryTopics }, broker) {
      const { world, path, spec } = broker;
      const { requests, queue } = world;
      const partitions = given ?? spec.consumers;
      const lanesPerTopic = Math.min(spec.consumers, partitions);
      const laneCount = lanesPerTopic * (1 + retryTopics.length);
      const lanes = new RowLists(requests, laneCount);
      const current = new Int32Array(laneCount).fill(NONE);
      const attemptsMade = new Int32Array(laneCount);
      const random = world.random([...path, "partitions"]);
      const wait = messageWait(broker, "retry", retry);
      // A message's instance is its lane.
      const due = queue.on(path, joinLane);
      const backoffEnd = queue.on([...path, "retry"], (message) => attempt(message, requests.instance[message]));
      const freed = queue.on(path, takeNext);

      function joinLane(message: MessageId): void {
        const lane = requests.instance[message];
        requests.timer[message] = NONE;
        lanes.push(lane, message);
        if (current[lane] === NONE) takeNext(lane);
      }

      function takeNext(lane: number): void {
        const message = lanes.first[lane];
        current[lane] = message;
        if (message === NONE) return;
        lanes.remove(lane, message);
        attemptsMade[lane] = 0;
        attempt(message, lane);
      }

      function attempt(message: MessageId, lane: number): void {
        requests.timer[message] = NONE;
        attemptsMade[lane]++;
        broker.deliver(message, lane);
      }

      return {
        consumers: laneCount,
        ready: () => lanes.total,
        enqueue(message) {
          requests.instance[message] = ((random() * partitions) | 0) % lanesPerTopic;
          joinLane(message);
        },
        withdraw(message) {
          const lane = requests.instance[message];
          if (requests.timer[message] !== NONE) {
            queue.cancel(requests.timer[message]);
            if (current[lane] === message) queue.after(0, freed, lane);
          } else if (current[lane] !== message) lanes.remove(lane, message);
        },
        handled(message, lane, _, succeeded) {
          if (broker.inBacklog(message)) {
            if (succeeded) broker.complete(message);
            else if (attemptsMade[lane] < retry.attempts) {
              requests.timer[message] = queue.after(wait(message, attemptsMade[lane]), backoffEnd, message);
              return;
            } else if (lane + lanesPerTopic < laneCount) {
              requests.instance[message] = lane + lanesPerTopic;
              requests.timer[message] = queue.after(retryTopics[Math.floor(lane / lanesPerTopic)], due, message);
            } else broker.deadLetter(message);
          }
          takeNext(lane);
        },
      };
    },
  });
}
