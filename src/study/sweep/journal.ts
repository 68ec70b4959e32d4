import { appendFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { RunRecord } from "./result.js";

/** A sweep that ends sooner than this never touches the disk. */
const WRITE_EVERY_MS = 500;

/** The finished runs of one sweep, a line each, in a file that only that same sweep will look for. */
export class Journal {
  /** By the number of the run. */
  readonly found = new Map<number, RunRecord>();
  private readonly file: string;
  private readonly note: (text: string) => void;
  private unwritten: [number, RunRecord][] = [];
  private written = 0;
  private writeAtMs = performance.now() + WRITE_EVERY_MS;
  private usable = true;

  constructor(directory: string, fingerprint: string, note: (text: string) => void = () => {}) {
    this.file = join(directory, `retrystorm-sweep-${fingerprint}.partial`);
    this.note = note;
    if (existsSync(this.file)) this.attempt(() => this.read());
    if (this.found.size > 0) note(`going on from the ${this.found.size} finished runs in ${this.file}`);
  }

  add(index: number, record: RunRecord): void {
    if (!this.usable) return;
    this.unwritten.push([index, record]);
    if (performance.now() >= this.writeAtMs) this.write();
  }

  /** For a sweep that is stopped early. */
  keep(): void {
    this.write();
    const kept = this.found.size + this.written;
    if (kept > 0) this.note(`${kept} finished runs are kept in ${this.file}. Run the same command to go on from them`);
  }

  remove(): void {
    if (existsSync(this.file)) this.attempt(() => rmSync(this.file, { force: true }));
  }

  private read(): void {
    for (const line of readFileSync(this.file, "utf8").split("\n")) {
      try {
        const [index, record] = JSON.parse(line);
        if (record.metrics || record.refusal) this.found.set(index, record);
      } catch {
        // A line that a kill cut short: its run is made again.
      }
    }
  }

  private write(): void {
    const lines = this.unwritten.map((entry) => JSON.stringify(entry));
    this.unwritten = [];
    this.writeAtMs = performance.now() + WRITE_EVERY_MS;
    if (lines.length === 0) return;
    this.attempt(() => {
      // The first line break ends any line that was cut short.
      appendFileSync(this.file, `\n${lines.join("\n")}`);
      this.written += lines.length;
    });
  }

  /** The sweep is worth more than the means to resume it, so it goes on. */
  private attempt(use: () => void): void {
    try {
      use();
    } catch (error) {
      if (this.usable) this.note(`if this sweep is stopped it cannot be resumed: ${(error as Error).message}`);
      this.usable = false;
    }
  }
}
