import Table from "cli-table3";

const WIDEST_COLUMN = 36;

export function printTable({ title, head, rows }) {
  const plainRows = rows.map((row) => row.map((cell) => cell.replaceAll(/\*\*|`/g, "")));
  const widthOf = (column) => Math.max(...[head, ...plainRows].map((row) => row[column].length));
  const table = new Table({
    head,
    colWidths: head.map((_, column) => Math.min(WIDEST_COLUMN, widthOf(column)) + 2),
    wordWrap: true,
    style: { head: [], border: [], compact: true },
  });
  table.push(...plainRows);
  console.log(`\n${title}\n${table}`);
}
