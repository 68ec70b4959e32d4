import { InputError, type Location } from "../../input/error.js";
import type { ReplayOptions } from "../../model/traffic/replay.js";
import { findLayout, type Layout } from "./csv-layout.js";
import { forEachRow, type Row } from "./csv-rows.js";
import { DAY_SECONDS, formOfTime, isPlainlyDayFirst, notATime, timeReadings } from "./dates.js";
import { isNumber, numberReadings, unitOf } from "./numbers.js";
import { ColumnReader } from "./readings.js";
import { addMeasured, MOST_SAMPLES, quoted, type Samples, TOO_MANY_SAMPLES } from "./samples.js";
import { secondsOfNumbers } from "./time-units.js";

function notAValue(cell: string): string {
  return /^[-−]\d/.test(cell) ? `${quoted(cell)} is negative` : `${quoted(cell)} is not a number of requests`;
}

function timeCell({ timeColumns }: Layout, { cells }: Row): string {
  const [date, clock] = timeColumns;
  return clock ? `${cells[date.index] ?? ""} ${cells[clock.index] ?? ""}`.trim() : (cells[date.index] ?? "");
}

function formOf(cell: string): string | undefined {
  return formOfTime(cell) ?? (isNumber(cell) ? "a number" : undefined);
}

/** Why a row cannot be taken as part of the table, apart from its values. */
function faultOfRow({ header }: Layout, { cells }: Row, time: string, firstForm?: string): string | undefined {
  const form = formOf(time);
  if (form === undefined) return notATime(time);
  if (form !== firstForm)
    return `${quoted(time)} is ${form}, but the first row has ${firstForm}. Write all times alike`;
  const width = header?.cells.findLastIndex(Boolean) ?? -1;
  if (width < 1 || cells.findLastIndex(Boolean) <= width) return undefined;
  return "this row has more cells than the header. Put quotes around numbers that hold a comma, or use semicolons";
}

function repeats({ cells }: Row, earlier: Row | undefined): boolean {
  return earlier?.cells.every((cell, index) => cell === cells[index]) ?? false;
}

function requireOneDay(seconds: readonly number[], locate: (index: number) => Location): void {
  const leap = seconds.findIndex((each, i) => i > 0 && Math.abs(each - seconds[i - 1]) > DAY_SECONDS / 2);
  if (leap !== -1)
    throw InputError.at(locate(leap), "the times seem to pass midnight here. Export them with their dates");
}

/** A table with a time and one or more numbers in each row, as dashboards and spreadsheets export it. */
export function readCsv(text: string, file: string, options: ReplayOptions): Samples {
  const bytes = Buffer.from(text);
  const layout = findLayout(bytes, file, options);
  const { delimiter, firstRow, timeColumns, valueColumns } = layout;
  const form = formOf(timeCell(layout, firstRow));
  const numeric = form === "a number";
  const times = new ColumnReader(
    numeric ? numberReadings(options.decimal) : timeReadings(options.dateOrder),
    file,
    notATime,
    true,
  );
  const columns = valueColumns.map(() => new ColumnReader(numberReadings(options.decimal), file, notAValue));
  const units = new Set<string>();
  const lines: number[] = [];
  const locate = (index: number): Location => ({ file, line: lines[index] });

  forEachRow(bytes, file, delimiter, { fromLine: layout.linesAbove + 1 }, (row) => {
    const { cells, line } = row;
    // Exports that were joined end to end repeat their header.
    if (repeats(row, layout.header) || repeats(row, layout.units)) return;
    const time = timeCell(layout, row);
    const full = lines.push(line) > MOST_SAMPLES || lines.length * columns.length > 5 * MOST_SAMPLES;
    const fault = full ? TOO_MANY_SAMPLES : faultOfRow(layout, row, time, form);
    if (fault) throw InputError.at({ file, line }, fault);
    times.add(time, line);
    for (const [i, column] of columns.entries()) {
      const cell = cells[valueColumns[i].index] ?? "";
      column.add(cell, line);
      units.add(unitOf(cell));
    }
  });

  // Where commas divide the cells, a point is the decimal mark unless a row shows otherwise.
  const isPlainlyPoint = (cell: string): boolean => delimiter === "," && !cell.includes(",");
  const read = times.finish(numeric ? isPlainlyPoint : isPlainlyDayFirst);
  if (form?.startsWith("a time of day")) requireOneDay(read, locate);
  units.delete("");
  return {
    ...(numeric
      ? secondsOfNumbers(read, timeColumns[0].name, options.timeUnit, locate)
      : { seconds: read, assumptions: [] }),
    values: columns
      .map((column) => column.finish(isPlainlyPoint))
      .reduce((total, next) => total.map((value, i) => addMeasured(value, next[i]))),
    labels: units.size > 0 ? [...units] : valueColumns.map(({ name }) => name),
    locate,
  };
}
