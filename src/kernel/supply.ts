/** Rows come to a supply this many at a time. */
export const BLOCK = 64;

/** Gathering leaves room for this many times the rows in use, and a few blocks, so that it seldom has to be undone. */
const HEADROOM = 1.1;
const NO_BOUND = 0x3fffffff;

/**
 * Hands out a pool's rows, and takes them back. Records with different lifetimes have a supply each: sharing one would
 * shuffle their rows together, and a long queue would then miss the processor's cache at every step.
 */
export class Supply {
  private spare = 0;
  /** The first row of each block that it owns, rising. */
  private readonly blocks: number[] = [];
  /** Rows from here up are set aside when they are closed. */
  private bound = NO_BOUND;
  private readonly setAside: number[] = [];
  private stack = new Int32Array(BLOCK);
  private readonly newBlock: () => number;
  private readonly step: number;
  private readonly most: number;
  private owned = 0;

  /**
   * `newBlock` gives the first of BLOCK rows that have never been used, and whose numbers are `step` apart.
   * Once `most` rows are in use, it is asked again, and must refuse.
   */
  constructor(newBlock: () => number, step: number, most: number) {
    this.most = most;
    this.step = step;
    this.newBlock = newBlock;
  }

  get inUse(): number {
    return this.owned - this.spare - this.setAside.length;
  }

  open(): number {
    if (this.spare === 0) this.restock();
    return this.stack[--this.spare];
  }

  close(row: number): void {
    if (row < this.bound) this.stack[this.spare++] = row;
    else this.setAside.push(row);
  }

  /** After a peak, the rows in use lie scattered among many free ones. From now on, they gather in the lowest. */
  gather(): void {
    this.bound = this.blocks[Math.ceil((this.inUse * HEADROOM) / BLOCK) + 4] ?? NO_BOUND;
  }

  private restock(): void {
    this.bound = NO_BOUND;
    for (const row of this.setAside.splice(0)) this.close(row);
    if (this.spare > 0) return;
    if (this.blocks.length * BLOCK === this.stack.length) this.stack = new Int32Array(this.stack.length * 2);
    this.blocks.push(this.newBlock());
    const rows = Math.min(BLOCK, this.most - this.owned) | 0;
    const last = this.blocks[this.blocks.length - 1] + (rows - 1) * this.step;
    for (let place = 0; place < rows; place++) this.stack[place] = last - place * this.step;

    this.owned += rows;
    this.spare = rows;
  }
}
