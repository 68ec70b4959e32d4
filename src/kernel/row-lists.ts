import { NONE } from "./rows.js";

/** The two columns that chain rows. A row can be in one list at a time for each pair of them. */
export interface Links {
  next: Int32Array;
  previous: Int32Array;
}

export function newLinks(): { next: Int32Array; previous: Int32Array } {
  return { next: new Int32Array(0), previous: new Int32Array(0) };
}

/** Numbered lists of rows, with constant-time removal from anywhere. An empty list's ends are NONE. */
export class RowLists {
  readonly first: Int32Array;
  readonly last: Int32Array;
  readonly length: Int32Array;
  total = 0;
  private readonly links: Links;

  constructor(links: Links, lists: number) {
    this.links = links;
    this.first = new Int32Array(lists).fill(NONE);
    this.last = new Int32Array(lists).fill(NONE);
    this.length = new Int32Array(lists);
  }

  push(list: number, row: number): void {
    const { next, previous } = this.links;
    const tail = this.last[list];
    previous[row] = tail;
    next[row] = NONE;
    if (tail === NONE) this.first[list] = row;
    else next[tail] = row;
    this.last[list] = row;
    this.length[list]++;
    this.total++;
  }

  remove(list: number, row: number): void {
    const { next, previous } = this.links;
    const before = previous[row];
    const after = next[row];
    if (before === NONE) this.first[list] = after;
    else next[before] = after;
    if (after === NONE) this.last[list] = before;
    else previous[after] = before;
    this.length[list]--;
    this.total--;
  }

  /** A copy, which is safe to walk while the list changes. */
  toArray(list: number): number[] {
    const rows: number[] = [];
    for (let row = this.first[list]; row !== NONE; row = this.links.next[row]) rows.push(row);
    return rows;
  }
}
