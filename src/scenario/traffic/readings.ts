import { InputError, type Location } from "../../input/error.js";
import { quoted } from "./samples.js";

/** One way to read a column's cells, such as with a decimal comma. */
export interface Reading {
  /** What in the scenario selects it, such as `decimal: comma`. */
  readonly option: string;
  /** Undefined if the cell cannot be read this way. */
  read(cell: string): number | undefined;
}

interface Candidate {
  readonly reading: Reading;
  readonly values: number[];
}

/**
 * Reads a column in two ways at once. A cell that only one of them can read settles the matter for the whole column.
 * If none does, and the results differ, the file is ambiguous.
 */
export class ColumnReader {
  private candidates: Candidate[];
  private readonly file: string;
  private readonly complaint: (cell: string) => string;
  /** Whether only the distances between values matter, as with times. */
  private readonly relative: boolean;
  private disputed?: { cell: string; where: Location };
  private settledBy = "";

  constructor(readings: readonly Reading[], file: string, complaint: (cell: string) => string, relative = false) {
    this.candidates = readings.map((reading) => ({ reading, values: [] }));
    this.file = file;
    this.complaint = complaint;
    this.relative = relative;
    if (readings.length === 1) this.settledBy = ` (read with ${readings[0].option})`;
  }

  add(cell: string, line: number): void {
    const [first, second] = this.candidates;
    const [one, other] = [first.reading.read(cell), second?.reading.read(cell)];
    if (one !== undefined) first.values.push(one);
    if (other !== undefined) second.values.push(other);
    if (one === undefined && other === undefined) {
      throw InputError.at({ file: this.file, line }, this.complaint(cell) + this.settledBy);
    }
    if (!second) return;
    if (one === undefined || other === undefined) {
      this.candidates = [one === undefined ? second : first];
      this.settledBy = ` (line ${line} has ${quoted(cell)}, so the column is read with ${this.candidates[0].reading.option})`;
    } else if (!this.disputed && !Object.is(this.measure(first, one), this.measure(second, other))) {
      this.disputed = { cell, where: { file: this.file, line } };
    }
  }

  /** `prefers` says whether the first reading is beyond doubt for a cell on which the two differ. */
  finish(prefers: (cell: string) => boolean): number[] {
    const [first, second] = this.candidates;
    if (!second || !this.disputed || prefers(this.disputed.cell)) return first.values;
    const advice = `Add ${first.reading.option} or ${second.reading.option} to this traffic in the scenario`;
    throw InputError.at(
      this.disputed.where,
      `${quoted(this.disputed.cell)} is ambiguous, and no other row settles it. ${advice}`,
    );
  }

  private measure({ values }: Candidate, value: number): number {
    return this.relative ? Math.round((value - values[0]) * 1e6) : value;
  }
}
