import { createRequire } from "node:module";
import type * as CsvParse from "csv-parse/sync";
import { InputError } from "../../input/error.js";

const LONGEST_ROW_BYTES = 2 ** 20;
const MOST_COLUMNS = 2_000;

export interface Row {
  readonly cells: readonly string[];
  readonly line: number;
}

export interface RowRange {
  readonly fromLine?: number;
  readonly mostRows?: number;
}

/** Hands over each row that is not empty, and keeps none. */
export function forEachRow(
  bytes: Buffer,
  file: string,
  delimiter: string,
  range: RowRange,
  visit: (row: Row) => void,
): void {
  // Loading is synchronous, and a static import would cost every start of the program.
  const { parse, CsvError } = createRequire(import.meta.url)("csv-parse/sync") as typeof CsvParse;
  try {
    parse(bytes, {
      delimiter,
      from_line: range.fromLine,
      to: range.mostRows,
      record_delimiter: ["\r\n", "\n", "\r"],
      max_record_size: LONGEST_ROW_BYTES,
      // Empty cells add nothing to that size, so without this a row of commas could fill the heap.
      ignore_last_delimiters: MOST_COLUMNS + 1,
      relax_column_count: true,
      relax_quotes: true,
      skip_empty_lines: true,
      on_record(record: string[], { lines }): null {
        if (record.length > MOST_COLUMNS) {
          throw InputError.at({ file, line: lines }, `this row is past the limit of ${MOST_COLUMNS} columns`);
        }
        // Quotes are left over where a space came between them and the delimiter.
        const cells = record.map((cell) => cell.trim().replace(/^"(.*)"$/, "$1"));
        if (cells.some(Boolean)) visit({ cells, line: lines });
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw InputError.at({ file, line: Number(error.lines) }, `this is not valid CSV: ${error.message}`);
  }
}
