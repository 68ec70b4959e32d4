import { type Micros, SECOND } from "../kernel/time.js";
import { compact } from "./arithmetic.js";

const MOST_POINTS = 1200;
const ROUND_MULTIPLES = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];

/** The shortest round multiple of the bin that covers the run in at most `points` steps. */
export function stepFor(durationUs: Micros, binUs: Micros, points: number): Micros {
  const least = Math.ceil(durationUs / binUs / points);
  return binUs * (ROUND_MULTIPLES.find((multiple) => multiple >= least) ?? Math.ceil(least / 3600) * 3600);
}

/**
 * Builds time series by reading the model's counters as each bin ends, so events pay nothing for them.
 * When switched off it reads nothing.
 */
export class SeriesRecorder {
  readonly series: Record<string, (number | null)[]> = {};
  readonly stepUs: Micros;
  readonly enabled: boolean;
  private readonly atBinEnd: (() => void)[] = [];
  private readonly atStepEnd: ((seconds: number) => void)[] = [];
  private stepStartUs: Micros = 0;

  constructor(enabled: boolean, durationUs: Micros, binUs: Micros) {
    this.enabled = enabled;
    this.stepUs = stepFor(durationUs, binUs, MOST_POINTS);
  }

  /** A point from `read` at the end of each step. Series are read in the order of their registration. */
  point(name: string, read: (stepSeconds: number) => number | null): void {
    if (!this.enabled) return;
    const points: (number | null)[] = [];
    this.series[name] = points;
    this.atStepEnd.push((seconds) => {
      const value = read(seconds);
      points.push(value === null ? null : compact(value));
    });
  }

  /** How fast a running total grows, a second. */
  rate(name: string, readTotal: () => number): void {
    const growth = growthOf(readTotal);
    this.point(name, (seconds) => growth() / seconds);
  }

  /** The highest value at the end of any bin in the step, so that long steps keep their peaks. */
  level(name: string, read: () => number): void {
    if (!this.enabled) return;
    let peak = 0;
    this.atBinEnd.push(() => {
      peak = Math.max(peak, read());
    });
    this.point(name, () => {
      const value = peak;
      peak = 0;
      return value;
    });
  }

  endBin(nowUs: Micros, endOfRun: boolean): void {
    for (const read of this.atBinEnd) read();
    if (!endOfRun && nowUs - this.stepStartUs < this.stepUs) return;
    for (const read of this.atStepEnd) read((nowUs - this.stepStartUs) / SECOND);
    this.stepStartUs = nowUs;
  }
}

/** A function that gives how much a running total has grown since it was last called. */
export function growthOf(readTotal: () => number): () => number {
  let before = 0;
  return () => {
    const total = readTotal();
    const growth = total - before;
    before = total;
    return growth;
  };
}
