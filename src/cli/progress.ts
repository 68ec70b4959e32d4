import type { SingleBar } from "cli-progress";

const QUIET_MS = 500;

/** A bar on stderr that appears only on a terminal, and only once the work has proved long. */
export class ProgressBar {
  private startedMs: number | undefined;
  private bar: SingleBar | undefined;
  private library: typeof import("cli-progress") | "loading" | undefined;

  update(done: number, total: number): void {
    if (!process.stderr.isTTY) return;
    this.startedMs ??= performance.now();
    if (performance.now() - this.startedMs < QUIET_MS) return;
    if (!this.library) {
      this.library = "loading";
      void import("cli-progress").then((loaded) => {
        this.library = loaded.default;
      });
    }
    if (this.library === "loading") return;
    const payload = { runs: total === 1 ? "" : `  ${Math.floor(done)} of ${total} runs` };
    if (!this.bar) {
      // With linewrap the library leaves the terminal's modes alone, so nothing needs restoring after a kill.
      const options = { format: "{bar} {percentage}%{runs}", clearOnComplete: true, linewrap: true, barsize: 30 };
      this.bar = new this.library.SingleBar(options, this.library.Presets.shades_classic);
      this.bar.start(total, done, payload);
    }
    this.bar.setTotal(total);
    this.bar.update(done, payload);
  }

  clear(): void {
    this.bar?.stop();
    this.bar = this.startedMs = undefined;
  }
}
