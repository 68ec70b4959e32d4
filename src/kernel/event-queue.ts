import { type Path, RunRefused } from "./problem.js";
import { NONE } from "./rows.js";
import type { Clock, Micros } from "./time.js";

export type EventKind = number;
/** Valid from `after` until the event fires or is cancelled; the number is then reused. */
export type Timer = number;

const SLOT_BITS = 10;
const SLOTS = 1 << SLOT_BITS;
const SLOT_MASK = SLOTS - 1;
const WHEELS = 3;
const EPOCH_US = 1 << (WHEELS * SLOT_BITS);
const FIRST_EPOCH_SLOT = WHEELS * SLOTS;
const MOST_EVENTS_AT_ONE_INSTANT = 40_000_000;

function lowestBit(bits: number): number {
  return 31 - Math.clz32(bits & -bits);
}

/**
 * The clock and its pending events: a hierarchical timing wheel, so scheduling, cancelling and firing take constant
 * time however many events wait. Events at one instant fire in the order in which they were scheduled.
 *
 * Three wheels of 1,024 slots hold the current 18-minute epoch at 1 µs, 1 ms and 1 s a slot; later epochs have a slot
 * each. A lower slot is always earlier, so the next event is in the lowest occupied one. A coarse slot is dealt out to
 * the finer wheels when the clock reaches it. Each slot is a circular list whose head is the entry with its number.
 */
export class EventQueue implements Clock {
  nowUs: Micros = 0;
  eventsFired = 0;
  private epochStartUs: Micros = 0;
  /** The wheels' position within the epoch. */
  private cursor = 0;
  /** Holds what is due after the end of the run, and is never reached. */
  private readonly neverSlot: number;
  /** A bit for each slot, and a bit for each word of those. Cancelling leaves a bit set until the slot is reached. */
  private readonly occupied: Int32Array;
  private readonly occupiedWords: Int32Array;
  private next: Int32Array = new Int32Array(0);
  private previous: Int32Array = new Int32Array(0);
  private dueUs: Float64Array = new Float64Array(0);
  private kind: Int32Array = new Int32Array(0);
  private row: Int32Array = new Int32Array(0);
  private firstFree = NONE;
  private highWater: number;
  private readonly handlers: ((row: number) => void)[] = [];
  private readonly origins: Path[] = [];
  private readonly mostEvents: number;

  constructor(endUs: Micros, mostEvents: number) {
    this.mostEvents = mostEvents;
    this.neverSlot = FIRST_EPOCH_SLOT + Math.floor(endUs / EPOCH_US) + 1;
    this.highWater = this.neverSlot + 1;
    this.occupied = new Int32Array((this.neverSlot >> 5) + 1);
    this.occupiedWords = new Int32Array((this.neverSlot >> 10) + 1);
    this.resize(this.highWater + SLOTS);
    for (let slot = 0; slot <= this.neverSlot; slot++) this.next[slot] = this.previous[slot] = slot;
    this.markOccupied(this.neverSlot);
  }

  /** Registers a kind of event. `origin` is the part of the scenario to blame if such events never let time pass. */
  on(origin: Path, handler: (row: number) => void): EventKind {
    this.origins.push(origin);
    return this.handlers.push(handler) - 1;
  }

  /** `delayUs` is a whole number, or Infinity. */
  after(delayUs: Micros, kind: EventKind, row: number): Timer {
    let timer = this.firstFree;
    if (timer === NONE) timer = this.newTimer();
    else this.firstFree = this.next[timer];
    this.dueUs[timer] = this.nowUs + delayUs;
    this.kind[timer] = kind;
    this.row[timer] = row;
    this.place(timer);
    return timer;
  }

  /** For one-off events. Each call registers a kind, so events that recur use `on` and `after`. */
  at(atUs: Micros, origin: Path, action: () => void): void {
    this.after(atUs - this.nowUs, this.on(origin, action), 0);
  }

  cancel(timer: Timer): void {
    const { next, previous } = this;
    const before = previous[timer];
    const after = next[timer];
    next[before] = after;
    previous[after] = before;
    next[timer] = this.firstFree;
    this.firstFree = timer;
  }

  remainingUs(timer: Timer): Micros {
    return this.dueUs[timer] - this.nowUs;
  }

  /** Fires every event due before `untilUs`, and leaves the clock there. */
  runUntil(untilUs: Micros): void {
    for (;;) {
      let group = 0;
      while (this.occupiedWords[group] === 0) group++;
      const word = (group << 5) + lowestBit(this.occupiedWords[group]);
      const slot = (word << 5) + lowestBit(this.occupied[word]);
      if (slot < SLOTS) {
        const cursor = (this.cursor & ~SLOT_MASK) | slot;
        if (this.epochStartUs + cursor >= untilUs) break;
        this.cursor = cursor;
        this.nowUs = this.epochStartUs + cursor;
        this.fire(slot);
      } else if (!this.dealOut(slot, untilUs)) break;
      this.occupied[word] &= ~(1 << slot);
      if (this.occupied[word] === 0) this.occupiedWords[group] &= ~(1 << word);
    }
    this.nowUs = untilUs;
  }

  private fire(slot: number): void {
    let fired = 0;
    for (let timer = this.next[slot]; timer !== slot; timer = this.next[slot]) {
      const kind = this.kind[timer];
      const row = this.row[timer];
      this.cancel(timer);
      if (++fired > MOST_EVENTS_AT_ONE_INSTANT) this.refuseStandstill(kind);
      this.handlers[kind](row);
    }
    this.eventsFired += fired;
  }

  /** Moves the wheels to a coarse slot and spreads its events over the finer ones, unless it starts too late. */
  private dealOut(slot: number, untilUs: Micros): boolean {
    let epochStartUs = this.epochStartUs;
    let cursor = 0;
    if (slot >= FIRST_EPOCH_SLOT) epochStartUs = (slot - FIRST_EPOCH_SLOT) * EPOCH_US;
    else {
      const shift = (slot >> SLOT_BITS) * SLOT_BITS;
      cursor = (((this.cursor >> shift) & ~SLOT_MASK) | (slot & SLOT_MASK)) << shift;
    }
    if (epochStartUs + cursor >= untilUs) return false;
    if (this.eventsFired > this.mostEvents) this.refuseTooManyEvents();
    this.epochStartUs = epochStartUs;
    this.cursor = cursor;
    const { next } = this;
    for (let timer = next[slot]; timer !== slot; ) {
      const following = next[timer];
      this.place(timer);
      timer = following;
    }
    next[slot] = this.previous[slot] = slot;
    return true;
  }

  private place(timer: Timer): void {
    const offsetUs = this.dueUs[timer] - this.epochStartUs;
    let slot: number;
    if (offsetUs < EPOCH_US) {
      const position = offsetUs | 0;
      // The wheel is that of the highest bit in which the time differs from the cursor; × 26 >> 8 divides by ten.
      const wheel = ((31 - Math.clz32((position ^ this.cursor) | 1)) * 26) >> 8;
      slot = (wheel << SLOT_BITS) | ((position >> (wheel * SLOT_BITS)) & SLOT_MASK);
    } else slot = this.epochSlot(timer);
    const { next, previous } = this;
    const tail = previous[slot];
    next[tail] = timer;
    previous[timer] = tail;
    next[timer] = slot;
    previous[slot] = timer;
    this.markOccupied(slot);
  }

  private epochSlot(timer: Timer): number {
    return Math.min(this.neverSlot, FIRST_EPOCH_SLOT + Math.floor(this.dueUs[timer] / EPOCH_US)) | 0;
  }

  // Shifts count modulo 32, which picks the bit within its word.
  private markOccupied(slot: number): void {
    this.occupied[slot >> 5] |= 1 << slot;
    this.occupiedWords[slot >> 10] |= 1 << (slot >> 5);
  }

  private newTimer(): Timer {
    if (this.highWater === this.next.length) this.resize(this.highWater * 2);
    return this.highWater++;
  }

  private resize(capacity: number): void {
    const longer = <Column extends Int32Array | Float64Array>(old: Column, column: Column): Column => {
      column.set(old);
      return column;
    };
    this.next = longer(this.next, new Int32Array(capacity));
    this.previous = longer(this.previous, new Int32Array(capacity));
    this.dueUs = longer(this.dueUs, new Float64Array(capacity));
    this.kind = longer(this.kind, new Int32Array(capacity));
    this.row = longer(this.row, new Int32Array(capacity));
  }

  private refuseStandstill(kind: EventKind): never {
    throw new RunRefused(
      this.origins[kind],
      `the clock stood still at ${this.nowUs / 1e6}s for ${MOST_EVENTS_AT_ONE_INSTANT} events: this is part of a loop ` +
        "that takes no simulated time. Give it a backoff, a network time or a think time, or limit its attempts",
    );
  }

  private refuseTooManyEvents(): never {
    throw new RunRefused(
      ["limits", "events"],
      `the run passed ${this.mostEvents} events at ${this.nowUs / 1e6}s. ` +
        "Lower the traffic, the attempts or the duration, or raise limits.events",
    );
  }
}
