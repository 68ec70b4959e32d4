import { RunRefused } from "./problem.js";
import { BLOCK, Supply } from "./supply.js";

/** No row, no timer, no instance. */
export const NONE = -1;

type Column = Uint8Array | Int32Array | Float64Array;

const GROWTH = 4;
const FIRST_CAPACITY = 4 * BLOCK;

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
 * an attached table. Opening a row may replace the columns with longer ones, so never keep one across such a call.
 * A reused row still holds its last values.
 */
export class Rows {
  /** The rows at or above this have never been open. */
  highWater = 0;
  private capacity = 0;
  private readonly supplies: Supply[] = [];
  private readonly attached: object[] = [];
  private readonly mostInFlight: number;
  private readonly limit: number;

  constructor(mostInFlight: number, rowsForEach = 1) {
    this.mostInFlight = mostInFlight;
    this.limit = mostInFlight * rowsForEach;
  }

  get inUse(): number {
    return this.supplies.reduce((rows, { inUse }) => rows + inUse, 0);
  }

  /** Gives a feature columns of its own, so that runs without the feature do not pay for them. */
  attach<Table extends Record<string, Column>>(table: Table): Table {
    resizeColumns(table, this.capacity);
    this.attached.push(table);
    return table;
  }

  protected newSupply(): Supply {
    const supply = new Supply(() => this.newBlock(), 1, this.limit);
    this.supplies.push(supply);
    return supply;
  }

  private newBlock(): number {
    if (this.inUse >= this.limit) {
      throw new RunRefused(
        ["limits", "inFlight"],
        `more than ${this.mostInFlight} calls or messages were in flight at once. Add a timeout or a queue limit, ` +
          "lower the traffic or the duration, or raise limits.inFlight",
      );
    }
    if (this.highWater === this.capacity) {
      // Pages that no row has touched take no memory, so large steps only save copying.
      this.capacity = Math.max(FIRST_CAPACITY, this.capacity * GROWTH);
      for (const table of [this, ...this.attached]) resizeColumns(table, this.capacity);
    }
    this.highWater += BLOCK;
    return this.highWater - BLOCK;
  }
}
