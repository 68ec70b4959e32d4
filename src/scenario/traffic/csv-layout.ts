import { collecting, InputError, type LocatedProblem, type Location } from "../../input/error.js";
import type { ReplayOptions } from "../../model/traffic/replay.js";
import { forEachRow, type Row } from "./csv-rows.js";
import { formOfTime, notATime } from "./dates.js";
import { isBlank, isNumber } from "./numbers.js";
import { type Column, chooseColumns, findColumn, quoted } from "./samples.js";
import { isTimeHeading, unitOfEpoch } from "./time-units.js";

const SAMPLE_ROWS = 200;
// The comma comes last, since the other files may have it as their decimal mark.
const DELIMITERS = ["\t", ";", "|", ","];

/** What stands in a row of units under the headings, such as `UTC`, `[ms]`, `req/min` or nothing. */
const UNIT =
  /^[[(]?(?:-?|[num]?s|sec|min|h|d|(?:second|minute|hour)s|utc|count|[rq]p[sm]|\w*\/\w+|per \w+|[ydhms]{2,4}[-/.:].*)[\])]?$/i;

export interface CsvColumn extends Column {
  readonly index: number;
}

/** Where the table is in a file, and which of its columns to read. */
export interface Layout {
  readonly delimiter: string;
  readonly header?: Row;
  readonly units?: Row;
  readonly firstRow: Row;
  /** Where the rows above the table end. A row's own line is its last, if a cell holds line breaks. */
  readonly linesAbove: number;
  /** One, or a date and then a time of day. */
  readonly timeColumns: readonly CsvColumn[];
  readonly valueColumns: readonly CsvColumn[];
}

function isTimeOrNumber(cell = ""): boolean {
  return isNumber(cell) || formOfTime(cell) !== undefined;
}

function looksLikeData({ cells }: Row): boolean {
  return cells.some(isNumber) && cells.filter(isTimeOrNumber).length >= 2;
}

function sampleRows(bytes: Buffer, file: string): { delimiter: string; rows: Row[] } {
  const declared = /^"?sep=(.)"?[,;\t]*[\r\n]/i.exec(bytes.toString("utf8", 0, 100))?.[1];
  const problems: LocatedProblem[] = [];
  const tried = (declared ? [declared] : DELIMITERS).map((delimiter) => {
    const rows: Row[] = [];
    collecting(problems, () => forEachRow(bytes, file, delimiter, { mostRows: SAMPLE_ROWS }, (row) => rows.push(row)));
    return { delimiter, rows, score: rows.filter(looksLikeData).length };
  });
  const best = tried.reduce((a, b) => (b.score > a.score ? b : a));
  if (best.score > 0) return best;
  if (problems.length > 0) throw new InputError(problems.slice(-1));
  const last = tried[tried.length - 1].rows.at(-1);
  if (!last) throw InputError.at(file, "the file is empty");
  const example = "such as 2024-03-01 10:00:00,850";
  throw InputError.at(
    { file, line: last.line },
    `expected rows of a time and a number, ${example}, but found ${quoted(last.cells.join(","))}`,
  );
}

/** The indexes of the columns in which most of these rows pass `test`. */
function columnsWhere(rows: readonly Row[], test: (cell: string) => boolean): number[] {
  const width = Math.max(...rows.map(({ cells }) => cells.length));
  return [...Array(width).keys()].filter((index) => {
    return rows.filter(({ cells }) => test(cells[index] ?? "")).length * 2 > rows.length;
  });
}

/** The table starts where `column` starts to hold times, which a title or a heading such as 200 does not disturb. */
function startOfTable(rows: readonly Row[], column: number): number {
  let start = rows.findIndex((row) => looksLikeData(row) && isTimeOrNumber(row.cells[column]));
  while (start > 0 && isTimeOrNumber(rows[start - 1].cells[column])) start--;
  return start;
}

function findTimeColumns(
  columns: readonly CsvColumn[],
  data: readonly Row[],
  headed: boolean,
  where: Location,
): CsvColumn[] {
  const dated = columnsWhere(data, (cell) => formOfTime(cell) !== undefined && !/^[\d.,]+\s?[a-z]+$/.test(cell));
  const hasDate = (index: number): boolean => data.every(({ cells }) => !cells[index]?.includes(":"));
  const hasClock = (index: number): boolean => /^a time of day/.test(formOfTime(data[0].cells[index] ?? "") ?? "");
  if (dated.length === 2 && dated.some(hasDate) && dated.some(hasClock)) {
    return (hasDate(dated[0]) ? dated : dated.toReversed()).map((index) => columns[index]);
  }
  const usable = columnsWhere(data, isTimeOrNumber);
  const byEvidence = [
    dated,
    columnsWhere(data, (cell) => unitOfEpoch(Number(cell.replace(",", "."))) !== undefined),
    headed ? usable.filter((index) => isTimeHeading(columns[index].name)) : usable.slice(0, 1),
  ];
  const found = byEvidence.find((indexes) => indexes.length > 0) ?? usable;
  if (found.length === 1) return [columns[found[0]]];
  const names = found
    .slice(0, 12)
    .map((index) => quoted(columns[index].name))
    .join(", ");
  throw InputError.at(
    where,
    `${found.length} columns could be the time: ${names}. Name one with timeColumn: NAME in the scenario`,
  );
}

/** The headings and any units under them, among the rows above a table. A single cell there is a title. */
function headerAmong(above: readonly Row[]): Pick<Layout, "header" | "units"> {
  const [last, before] = above.filter(({ cells }) => cells.length > 1 && !/^sep=/i.test(cells[0])).reverse();
  const isUnits =
    before?.cells.slice(1).every(Boolean) &&
    before.cells.length >= last.cells.length &&
    last.cells.every((cell) => UNIT.test(cell));
  return isUnits ? { header: before, units: last } : { header: last };
}

function columnAt(index: number, heading = "", unit = ""): CsvColumn {
  const name = heading && unit ? `${heading} (${unit})` : heading || unit || `column ${index + 1}`;
  return { index, name, aliases: [String(index + 1), heading, unit].filter(Boolean) };
}

export function findLayout(bytes: Buffer, file: string, options: ReplayOptions): Layout {
  const { delimiter, rows } = sampleRows(bytes, file);
  const data = rows.filter(looksLikeData);
  const anchors = [...columnsWhere(data, (cell) => formOfTime(cell) !== undefined), ...columnsWhere(data, isNumber)];
  const start = startOfTable(rows, anchors[0] ?? data[0].cells.findIndex(isTimeOrNumber));
  const table = rows.slice(start);
  const { header, units } = headerAmong(rows.slice(0, start));
  const where = { file, line: (header ?? table[0]).line };
  const width = Math.max(header?.cells.length ?? 0, ...table.map(({ cells }) => cells.length));
  const columns = Array.from({ length: width }, (_, index) =>
    columnAt(index, header?.cells[index], units?.cells[index]),
  );
  const timeColumns = options.timeColumn
    ? [findColumn(columns, options.timeColumn, where)]
    : findTimeColumns(columns, table.filter(looksLikeData), header !== undefined, where);
  // A first row whose time is damaged would otherwise pass for the header.
  const timeHeading = header?.cells[timeColumns[0].index] ?? "";
  if (header?.cells.some(isNumber) && (/\d\d/.test(timeHeading) || (timeHeading === "" && start > 1))) {
    throw InputError.at(where, notATime(timeHeading));
  }
  const others = columns.filter((column) => !timeColumns.includes(column));
  const numeric = others.filter(({ index }) => {
    const filled = table.map(({ cells }) => cells[index] ?? "").filter((cell) => !isBlank(cell));
    return filled.some(isNumber) || (filled.length === 0 && rows.length >= SAMPLE_ROWS / 2 && header?.cells[index]);
  });
  const headed = numeric.filter(({ index }) => header?.cells[index]);
  const named = options.column && options.column[0] !== "*";
  const choices = named ? others : headed.length > 0 ? headed : numeric;
  if (choices.length === 0) throw InputError.at(where, "no column beside the time holds numbers");
  return {
    delimiter,
    header,
    units,
    firstRow: table[0],
    linesAbove: rows[start - 1]?.line ?? 0,
    timeColumns,
    valueColumns: chooseColumns(choices, options.column, where),
  };
}
