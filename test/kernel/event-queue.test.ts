import fc from "fast-check";
import { expect, test } from "vitest";
import { EventQueue } from "../../src/kernel/event-queue.js";
import { RunRefused } from "../../src/kernel/problem.js";

const END_US = 2 ** 34;
const delay = fc.oneof(
  fc.constantFrom(0, 1, 1023, 1024, 2 ** 20, 2 ** 30 - 1, 2 ** 30, Infinity),
  ...[4, 12, 22, 35].map((bits) => fc.integer({ min: 0, max: 2 ** bits })),
);
const step = fc.record({ delays: fc.array(delay, { maxLength: 3 }), cancel: fc.option(fc.nat()) });

test("fires what a sorted list would, whatever is scheduled and cancelled on the way", () => {
  fc.assert(
    fc.property(
      fc.array(delay, { minLength: 1 }),
      fc.array(step, { maxLength: 60 }),
      delay,
      (first, steps, pauseUs) => {
        const queue = new EventQueue(END_US, Infinity);
        const pending = [];
        let [scheduled, fired] = [0, 0];
        const kind = queue.on([], (id) => {
          pending.sort((a, b) => a.dueUs - b.dueUs || a.id - b.id);
          expect({ id, dueUs: queue.nowUs }).toEqual({ id: pending[0].id, dueUs: pending[0].dueUs });
          pending.shift();
          const { delays = [], cancel = null } = steps[fired++] ?? {};
          delays.forEach(schedule);
          if (cancel !== null && pending.length > 0) queue.cancel(pending.splice(cancel % pending.length, 1)[0].timer);
        });
        function schedule(delayUs) {
          pending.push({ id: scheduled, dueUs: queue.nowUs + delayUs, timer: queue.after(delayUs, kind, scheduled++) });
        }
        first.forEach(schedule);
        for (const untilUs of [Math.min(pauseUs, END_US), END_US]) {
          queue.runUntil(untilUs);
          expect(pending.filter(({ dueUs }) => dueUs < untilUs)).toEqual([]);
          schedule(0);
        }
      },
    ),
    { seed: 1, numRuns: 400 },
  );
});

test("follow-ups fire in order, before the next timer of the same instant", () => {
  const queue = new EventQueue(10, Infinity);
  const order = [];
  const note = queue.on([], (row) => order.push(row));
  queue.at(5, [], () => {
    for (let row = 0; row < 5000; row++) queue.followUp(note, row);
  });
  queue.after(5, note, 5000);
  queue.runUntil(10);
  expect(order).toEqual(Array.from({ length: 5001 }, (_, row) => row));
});

test("a loop that takes no time is refused, and blamed on its origin", () => {
  const queue = new EventQueue(10, Infinity);
  const kind = queue.on(["here"], () => queue.followUp(kind, 0));
  queue.after(1, kind, 0);
  expect(() => queue.runUntil(10)).toThrow(expect.objectContaining({ name: RunRefused.name, path: ["here"] }));
}, 60_000);
