/** Simulated time in whole microseconds, so that equal instants are exactly equal. `Infinity` means never. */
export type Micros = number;

export const MILLISECOND: Micros = 1_000;
export const SECOND: Micros = 1_000_000;
export const MINUTE: Micros = 60 * SECOND;
export const HOUR: Micros = 60 * MINUTE;
export const DAY: Micros = 24 * HOUR;

export interface Clock {
  readonly nowUs: Micros;
}
