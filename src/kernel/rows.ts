import { RunRefused } from "./problem.js";

/** No row, no timer, no instance. */
export const NONE = -1;

type Column = Uint8Array | Int32Array | Float64Array;

const FIRST_CAPACITY = 256;

export function resized<Kind extends Column>(old: Kind, length: number): Kind {
  const column = new (old.constructor as new (length: number) => Kind)(length);
  column.set(old);
  return column;
}

function resizeColumns(table: object, capacity: number): void {
  const columns = table as Record<string, unknown>;
  for (const [name, old] of Object.entries(columns)) {
    if (ArrayBuffer.isView(old)) columns[name] = resized(old as Column, capacity);
  }
}

/**
 * A pool of records, each a row number into typed columns: every typed array that is a field of the subclass or of
 * an attached table. `open` may replace the columns with longer ones, so never keep one across a call that opens rows.
 * A reused row still holds its last values.
 */
export class Rows {
  /** Rows ever used; the ones at or above this have never been open. */
  highWater = 0;
  private capacity = 0;
  private freeCount = 0;
  private free = new Int32Array(0);
  private readonly attached: object[] = [];
  private readonly mostInFlight: number;
  private readonly limit: number;

  constructor(mostInFlight: number, rowsForEach = 1) {
    this.mostInFlight = mostInFlight;
    this.limit = mostInFlight * rowsForEach;
  }

  get inUse(): number {
    return this.highWater - this.freeCount;
  }

  /** Gives a feature columns of its own, so that runs without the feature do not pay for them. */
  attach<Table extends Record<string, Column>>(table: Table): Table {
    resizeColumns(table, this.capacity);
    this.attached.push(table);
    return table;
  }

  open(): number {
    if (this.freeCount > 0) return this.free[--this.freeCount];
    if (this.highWater === this.capacity) this.grow();
    return this.highWater++;
  }

  close(row: number): void {
    this.free[this.freeCount++] = row;
  }

  private grow(): void {
    if (this.capacity >= this.limit) {
      throw new RunRefused(
        ["limits", "inFlight"],
        `more than ${this.mostInFlight} calls or messages were in flight at once. Add a timeout or a queue limit, ` +
          "lower the traffic or the duration, or raise limits.inFlight",
      );
    }
    this.capacity = Math.min(this.limit, Math.max(FIRST_CAPACITY, this.capacity * 2));
    for (const table of [this, ...this.attached]) resizeColumns(table, this.capacity);
  }
}
