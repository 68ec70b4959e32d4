import Table from "cli-table3";
import { safeText, shorten, type Terminal, widthOf } from "./text.js";

/** Plain text, which may hold line breaks, and what colours it. */
export type TableCell = string | { readonly text: string; readonly paint: (text: string) => string };

/** A border and a space on either side. */
const FRAME = 3;
const LEAST_NAME_WIDTH = 16;

/**
 * The first column names the rows, and is shortened if need be. The others are never cut: those that do not fit go
 * in a further table below. The first `textColumns` are aligned left and the rest right.
 */
export function table(
  head: readonly string[],
  rows: readonly (readonly TableCell[])[],
  { columns, colors }: Terminal,
  textColumns = 1,
): string {
  const cells = [head.map((text) => ({ text, paint: colors.bold })), ...rows].map((row) =>
    row.map((cell) => {
      const { text, paint } = typeof cell === "string" ? { text: cell, paint: String } : cell;
      return { lines: text.split("\n").map(safeText), paint };
    }),
  );
  const widths = head.map((_, i) => cells.reduce((most, row) => Math.max(most, ...row[i].lines.map(widthOf)), 0));
  const room = columns - 1 - widths.reduce((total, width) => total + width + FRAME, 0) + widths[0];
  const nameWidth = Math.min(widths[0], room >= LEAST_NAME_WIDTH ? room : Math.floor(columns / 3));

  const groups = [[0]];
  let used = 1 + nameWidth + FRAME;
  for (let i = 1; i < head.length; i++) {
    if (i > 1 && used + widths[i] + FRAME > columns) {
      groups.push([0]);
      used = 1 + nameWidth + FRAME;
    }
    groups[groups.length - 1].push(i);
    used += widths[i] + FRAME;
  }

  const drawn = groups.map((group) => {
    const [top, ...body] = cells.map((row) =>
      group.map((i) => row[i].lines.map((line) => row[i].paint(i === 0 ? shorten(line, nameWidth) : line)).join("\n")),
    );
    const colAligns = group.map((i) => (i < textColumns ? "left" : "right"));
    const grid = new Table({ head: top, colAligns, style: { head: [], border: [], compact: true } });
    grid.push(...body);
    return grid.toString();
  });
  return drawn.join("\n");
}
