import { parseDuration, UnitError } from "../../fields/units.js";
import { SECOND } from "../../kernel/time.js";
import type { ReplayOptions } from "../../model/traffic/replay.js";
import type { Reading } from "./readings.js";
import { quoted } from "./samples.js";

// Date.parse is of no use here: it reads 01/02/2024 one way without asking, and in the machine's time zone.
type DateOrder = NonNullable<ReplayOptions["dateOrder"]>;

export const DAY_SECONDS = 86_400;
const LONGEST_TEXT = 64;
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+/i;
const CLOCK =
  /(?:^|[\sT,]+)(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s?(?:([ap])\.?m\.?)?\s?([a-z]{1,5})?\s?(?:([+-])(\d\d):?(\d\d)?)?(?: UTC)?$/i;
const DATE = /^(\d{1,4}|[a-z]{3,9})(?:[-/.\s]|\. )(\d{1,2}|[a-z]{3,9})(?:[-/.\s]|[.,] )(\d{1,4})$/i;

function monthOf(word: string): number {
  return /^\d/.test(word) ? Number(word) : MONTHS.indexOf(word.slice(0, 3).toLowerCase()) + 1;
}

function yearMonthDay(date: string, order: DateOrder): string[] | undefined {
  const [, a, b, c] = DATE.exec(date.replace(WEEKDAY, "")) ?? [];
  if (a === undefined) return undefined;
  if (/^\d{4}$/.test(a)) return [a, b, c];
  if (c.length % 2 === 1) return undefined;
  const monthFirst = /^\D/.test(a) || (/^\d/.test(b) && order === "month-first");
  return monthFirst ? [c, a, b] : [c, b, a];
}

function dateSeconds(date: string, order: DateOrder): number | undefined {
  const parts = yearMonthDay(date, order);
  if (!parts) return undefined;
  const [month, day] = [monthOf(parts[1]), Number(parts[2])];
  const midnight = new Date(Date.UTC(Number(parts[0].padStart(4, "20")), month - 1, day));
  return midnight.getUTCMonth() === month - 1 && midnight.getUTCDate() === day ? midnight.getTime() / 1000 : undefined;
}

function clockSeconds(clock: RegExpExecArray): number | undefined {
  const [, hours, minutes, seconds = "0", half, , sign, offsetHours, offsetMinutes = "0"] = clock;
  const [hour, minute, second] = [Number(hours), Number(minutes), Number(seconds.replace(",", "."))];
  if (hour > (half ? 12 : 24) || minute > 59 || second >= 61) return undefined;
  const hourOfDay = half ? (hour % 12) + (half.toLowerCase() === "p" ? 12 : 0) : hour;
  const offset = sign ? Number(`${sign}1`) * (Number(offsetHours) * 3600 + Number(offsetMinutes) * 60) : 0;
  return hourOfDay * 3600 + minute * 60 + second - offset;
}

function elapsedSeconds(cell: string): number | undefined {
  try {
    return /^\d.*[a-z]$/.test(cell) ? parseDuration(cell) / SECOND : undefined;
  } catch (error) {
    if (error instanceof UnitError) return undefined;
    throw error;
  }
}

/** Times of one form can be compared with each other. A zone's name is part of the form, as its offset is unknown. */
export function formOfTime(cell: string): string | undefined {
  if (cell.length > LONGEST_TEXT) return undefined;
  const clock = CLOCK.exec(cell);
  if (!clock) return DATE.test(cell) ? "a date" : elapsedSeconds(cell) === undefined ? undefined : "a duration";
  if (clock.index > 0 && !DATE.test(cell.slice(0, clock.index).replace(WEEKDAY, ""))) return undefined;
  const zone = clock[6] || /^(?:z|utc|gmt)$/i.test(clock[5] ?? "") ? "UTC or an offset from it" : clock[5];
  return `${clock.index === 0 ? "a time of day" : "a date"}${zone ? ` in ${zone}` : ""}`;
}

function timeReader(order: DateOrder): Reading["read"] {
  // Rows come by the thousand for each date.
  let [lastDate, midnight]: [string, number | undefined] = ["", 0];
  return (cell) => {
    const clock = CLOCK.exec(cell);
    const date = clock ? cell.slice(0, clock.index) : cell;
    if (date !== lastDate) [lastDate, midnight] = [date, date === "" ? 0 : dateSeconds(date, order)];
    if (!clock) return midnight ?? elapsedSeconds(cell);
    const sinceMidnight = clockSeconds(clock);
    return midnight === undefined || sinceMidnight === undefined ? undefined : midnight + sinceMidnight;
  };
}

/** Dates, times of day and durations, as seconds. */
export function timeReadings(dateOrder: ReplayOptions["dateOrder"]): Reading[] {
  return (dateOrder ? [dateOrder] : (["day-first", "month-first"] as const)).map((order) => ({
    option: `dateOrder: ${order}`,
    read: timeReader(order),
  }));
}

export function notATime(cell: string): string {
  if (cell === "") return "this row has no time";
  return `${quoted(cell)} is not a time such as 2024-03-01 10:00:00 or 1709287200. Mend or remove this row`;
}

/** Nobody writes the month first in 01.02.2024. */
export function isPlainlyDayFirst(cell: string): boolean {
  return /^\d\d?\. ?\d\d?\./.test(cell);
}
