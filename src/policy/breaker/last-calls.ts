export const CALLS = 0;
export const FAILED = 1;
export const SLOW = 2;

/** Totals of CALLS, FAILED and SLOW over a window. `add` for CALLS comes first, and the others mark that call. */
export interface CallWindow {
  add(slot: number, counter: number): void;
  total(slot: number, counter: number): number;
  reset(slot: number): void;
}

/** A window of the last `size` calls in each slot. */
export function lastCalls(slots: number, size: number): CallWindow {
  const marks = new Uint8Array(slots * size);
  // Four cells a slot: the three totals, and the newest call's place in the ring.
  const cells = new Int32Array(slots * 4);
  const NEWEST = 3;
  return {
    add(slot, counter) {
      const base = slot * 4;
      if (counter === CALLS) {
        cells[base + NEWEST] = cells[base + NEWEST] + 1 === size ? 0 : cells[base + NEWEST] + 1;
        // By place and then slot, since neighbouring slots tend to move in step.
        const oldest = cells[base + NEWEST] * slots + slot;
        if (cells[base + CALLS] === size) {
          cells[base + CALLS]--;
          cells[base + FAILED] -= (marks[oldest] >> FAILED) & 1;
          cells[base + SLOW] -= (marks[oldest] >> SLOW) & 1;
        }
        marks[oldest] = 0;
      } else marks[cells[base + NEWEST] * slots + slot] |= 1 << counter;
      cells[base + counter]++;
    },
    total: (slot, counter) => cells[slot * 4 + counter],
    reset(slot) {
      cells[slot * 4 + CALLS] = cells[slot * 4 + FAILED] = cells[slot * 4 + SLOW] = 0;
    },
  };
}
