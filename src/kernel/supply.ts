/** Rows come to a supply this many at a time. */
export const BLOCK = 64;

/**
 * Hands out a pool's rows, and takes them back. Records with different lifetimes have a supply each: sharing one would
 * shuffle their rows together, and a long queue would then miss the processor's cache at every step.
 */
export class Supply {
  private spare = 0;
  private owned = 0;
  private stack = new Int32Array(BLOCK);
  private readonly newBlock: () => number;

  /** `newBlock` gives the first of BLOCK rows that have never been used. */
  constructor(newBlock: () => number) {
    this.newBlock = newBlock;
  }

  get inUse(): number {
    return this.owned - this.spare;
  }

  open(): number {
    if (this.spare === 0) this.restock();
    return this.stack[--this.spare];
  }

  close(row: number): void {
    this.stack[this.spare++] = row;
  }

  private restock(): void {
    if (this.owned === this.stack.length) this.stack = new Int32Array(this.owned * 2);
    const last = this.newBlock() + BLOCK - 1;
    for (let place = 0; place < BLOCK; place++) this.stack[place] = last - place;
    this.owned += BLOCK;
    this.spare = BLOCK;
  }
}
