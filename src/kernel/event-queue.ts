import { type Path, RunRefused } from "./problem.js";
import { resized } from "./rows.js";
import { settleFields } from "./settle.js";
import { BLOCK, Supply } from "./supply.js";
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
/** Groups of 1,024 slots: the wheels, and the epochs of the longest run. */
const GROUPS = 8;
const NEXT = 0;
const PREVIOUS = 1;
const KIND = 2;
const ROW = 3;
/** With the cell after it. */
const DUE = 4;
const CELLS = 6;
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
  /** A word for each group, with a bit for each of the words that follow, which have a bit for each slot.
   * Cancelling leaves a bit set until the slot is reached. */
  private readonly occupied: Int32Array;
  /** An entry's cells lie together, since each use touches most of them. A timer is the index of its first. */
  private cells: Int32Array = new Int32Array(0);
  /** The same memory, for reading due times. */
  private times: Float64Array = new Float64Array(0);
  /** Kinds and rows in pairs, from `firstFollowUp` up to `followUpsEnd`. */
  private followUps: Int32Array = new Int32Array(SLOTS);
  private firstFollowUp = 0;
  private followUpsEnd = 0;
  readonly entries = new Supply(() => this.newBlock(), CELLS, Infinity);
  private highWater: number;
  private readonly handlers: ((row: number) => void)[] = [];
  private readonly origins: Path[] = [];
  private readonly mostEvents: number;

  constructor(endUs: Micros, mostEvents: number) {
    this.mostEvents = mostEvents;
    this.neverSlot = FIRST_EPOCH_SLOT + Math.floor(endUs / EPOCH_US) + 1;
    this.highWater = Math.ceil((this.neverSlot + 1) / BLOCK) * BLOCK;
    this.occupied = new Int32Array(GROUPS + (this.neverSlot >> 5) + 1);
    this.resize(this.highWater + SLOTS);
    for (let slot = 0; slot <= this.neverSlot; slot++) this.empty(slot * CELLS);
    this.markOccupied(this.neverSlot);
    settleFields(this);
  }

  /** Registers a kind of event. `origin` is the part of the scenario to blame if such events never let time pass. */
  on(origin: Path, handler: (row: number) => void): EventKind {
    this.origins.push(origin);
    return this.handlers.push(handler) - 1;
  }

  /** `delayUs` is a whole number, or Infinity. */
  after(delayUs: Micros, kind: EventKind, row: number): Timer {
    const timer = this.entries.open();
    const { cells } = this;
    cells[timer + KIND] = kind;
    cells[timer + ROW] = row;
    this.times[(timer + DUE) >> 1] = this.nowUs + delayUs;
    this.place(timer);
    return timer;
  }

  /** Fires once the current event and its earlier follow-ups are done. It cannot be cancelled, and so is cheaper. */
  followUp(kind: EventKind, row: number): void {
    if (this.followUpsEnd === this.followUps.length) this.makeRoomForFollowUps();
    const { followUps, followUpsEnd } = this;
    followUps[followUpsEnd] = kind;
    followUps[followUpsEnd + 1] = row;
    this.followUpsEnd = followUpsEnd + 2;
  }

  /** For one-off events. Each call registers a kind, so events that recur use `on` and `after`. */
  at(atUs: Micros, origin: Path, action: () => void): void {
    this.after(atUs - this.nowUs, this.on(origin, action), 0);
  }

  cancel(timer: Timer): void {
    const { cells } = this;
    const before = cells[timer + PREVIOUS];
    const after = cells[timer + NEXT];
    cells[before + NEXT] = after;
    cells[after + PREVIOUS] = before;
    this.entries.close(timer);
  }

  remainingUs(timer: Timer): Micros {
    return this.times[(timer + DUE) >> 1] - this.nowUs;
  }

  /** Fires every event due before `untilUs`, and leaves the clock there. */
  runUntil(untilUs: Micros): void {
    for (;;) {
      let group = 0;
      while (this.occupied[group] === 0) group++;
      const word = (group << 5) + lowestBit(this.occupied[group]);
      const slot = (word << 5) + lowestBit(this.occupied[GROUPS + word]);
      if (slot < SLOTS) {
        const cursor = (this.cursor & ~SLOT_MASK) | slot;
        if (this.epochStartUs + cursor >= untilUs) break;
        this.cursor = cursor;
        this.nowUs = this.epochStartUs + cursor;
        this.fire(slot * CELLS);
      } else if (!this.dealOut(slot, untilUs)) break;
      this.occupied[GROUPS + word] &= ~(1 << slot);
      if (this.occupied[GROUPS + word] === 0) this.occupied[group] &= ~(1 << word);
    }
    this.nowUs = untilUs;
  }

  private fire(head: number): void {
    for (let fired = 0; ; fired++) {
      let kind: EventKind;
      let row: number;
      if (this.firstFollowUp < this.followUpsEnd) {
        kind = this.followUps[this.firstFollowUp];
        row = this.followUps[this.firstFollowUp + 1];
        this.firstFollowUp += 2;
        if (this.firstFollowUp === this.followUpsEnd) this.firstFollowUp = this.followUpsEnd = 0;
      } else {
        const timer = this.cells[head + NEXT];
        if (timer === head) {
          this.eventsFired += fired;
          return;
        }
        kind = this.cells[timer + KIND];
        row = this.cells[timer + ROW];
        this.cancel(timer);
      }
      if (fired === MOST_EVENTS_AT_ONE_INSTANT) this.refuseStandstill(kind);
      this.handlers[kind](row);
    }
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
    const head = slot * CELLS;
    const { cells } = this;
    // Each step along a long list waits for memory. A scout from the far end fetches that half during the same waits.
    let scout = cells[head + PREVIOUS];
    for (let timer = cells[head + NEXT]; timer !== head; ) {
      const following = cells[timer + NEXT];
      if (scout !== head) scout = scout === timer || scout === following ? head : cells[scout + PREVIOUS];
      this.place(timer);
      timer = following;
    }
    this.empty(head);
    return true;
  }

  private place(timer: Timer): void {
    const offsetUs = this.times[(timer + DUE) >> 1] - this.epochStartUs;
    let slot: number;
    if (offsetUs < EPOCH_US) {
      const position = offsetUs | 0;
      // The wheel is that of the highest bit in which the time differs from the cursor; × 26 >> 8 divides by ten.
      const wheel = ((31 - Math.clz32((position ^ this.cursor) | 1)) * 26) >> 8;
      slot = (wheel << SLOT_BITS) | ((position >> (wheel * SLOT_BITS)) & SLOT_MASK);
    } else slot = this.epochSlot(timer);
    const { cells } = this;
    const head = slot * CELLS;
    const tail = cells[head + PREVIOUS];
    cells[tail + NEXT] = timer;
    cells[timer + PREVIOUS] = tail;
    cells[timer + NEXT] = head;
    cells[head + PREVIOUS] = timer;
    this.markOccupied(slot);
  }

  private epochSlot(timer: Timer): number {
    return Math.min(this.neverSlot, FIRST_EPOCH_SLOT + Math.floor(this.times[(timer + DUE) >> 1] / EPOCH_US)) | 0;
  }

  // Shifts count modulo 32, which picks the bit within its word.
  private markOccupied(slot: number): void {
    this.occupied[GROUPS + (slot >> 5)] |= 1 << slot;
    this.occupied[slot >> 10] |= 1 << (slot >> 5);
  }

  private empty(head: number): void {
    this.cells[head + NEXT] = this.cells[head + PREVIOUS] = head;
  }

  private newBlock(): number {
    if (this.highWater * CELLS === this.cells.length) this.resize(this.highWater * 2);
    this.highWater += BLOCK;
    return (this.highWater - BLOCK) * CELLS;
  }

  private resize(entries: number): void {
    this.cells = resized(this.cells, entries * CELLS);
    this.times = new Float64Array(this.cells.buffer);
  }

  private makeRoomForFollowUps(): void {
    const pending = this.followUps.subarray(this.firstFollowUp);
    this.followUps = resized(pending, Math.max(SLOTS, pending.length * 2));
    this.firstFollowUp = 0;
    this.followUpsEnd = pending.length;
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
