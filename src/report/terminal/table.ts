import Table from "cli-table3";
import { sum } from "../../metrics/arithmetic.js";
import { safeText, shorten, type Terminal, widthOf } from "./text.js";

/** Plain text, which may hold line breaks, and what colours it. */
export type TableCell = string | { readonly text: string; readonly paint: (text: string) => string };

/** `edge` and `between` are the columns that the frame takes in all at the sides, and between two cells. */
const BOXED = { edge: 4, between: 3, options: {}, padding: 1 };
// biome-ignore format: one line of the frame to a line
const BARE = { edge: 0, between: 2, padding: 0, options: { chars: {
  top: "", "top-mid": "", "top-left": "", "top-right": "",
  left: "", middle: "  ", right: "",
  "left-mid": "", mid: "─", "mid-mid": "  ", "right-mid": "",
  bottom: "", "bottom-mid": "", "bottom-left": "", "bottom-right": "",
} } };

/** Deals the columns out to as many tables as it takes, each starting with the names. */
function groupColumns(widths: readonly number[], nameWidth: number, room: number, between: number): number[][] {
  const groups = [[0]];
  let used = nameWidth;
  for (let i = 1; i < widths.length; i++) {
    if (i > 1 && used + between + widths[i] > room) {
      groups.push([0]);
      used = nameWidth;
    }
    groups[groups.length - 1].push(i);
    used += between + widths[i];
  }
  return groups;
}

/**
 * A table too wide for its box goes without. The first column names the rows, and is shortened if need be. The others
 * are never cut: those that do not fit go in a further table. The first `textColumns` are aligned left, the rest right.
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
  const roomForNames = ({ edge, between }: typeof BOXED): number =>
    columns - edge - sum(widths.slice(1).map((width) => width + between));
  const frame = roomForNames(BOXED) >= widths[0] ? BOXED : BARE;
  const room = roomForNames(frame);
  const nameWidth = Math.min(widths[0], Math.max(room, Math.floor(columns / 3)));

  const drawn = groupColumns(widths, nameWidth, columns - frame.edge, frame.between).map((group) => {
    const [top, ...body] = cells.map((row) =>
      group.map((i) => row[i].lines.map((line) => row[i].paint(i === 0 ? shorten(line, nameWidth) : line)).join("\n")),
    );
    const colAligns = group.map((i) => (i < textColumns ? "left" : "right"));
    const style = {
      head: [],
      border: [],
      compact: true,
      "padding-left": frame.padding,
      "padding-right": frame.padding,
    };
    const grid = new Table({ head: top, colAligns, style, ...frame.options });
    grid.push(...body);
    return grid.toString().replace(/ +$/gm, "");
  });
  return drawn.join("\n\n");
}
