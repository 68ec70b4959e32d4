import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { toCsv } from "../../src/report/csv.js";
import { formatValue, formatWithMargin, safeText } from "../../src/report/format.js";
import { toJson } from "../../src/report/json.js";
import { chart, plotWidth, resample, timeAxis } from "../../src/report/terminal/chart.js";
import { table } from "../../src/report/terminal/table.js";
import { terminalOf, widthOf, wrap } from "../../src/report/terminal/text.js";

const holds = (property) => fc.assert(property, { seed: 1 });
const widest = (text) => Math.max(...text.split("\n").map(widthOf));

test.each([
  ["count", 1234567.4, "1,234,567"],
  ["count", 0.123456, "0.123"],
  ["count", null, "n/a"],
  ["seconds", 0.0402, "40.2 ms"],
  ["seconds", 180, "180 s"],
  ["seconds", 5400, "90 min"],
  ["share", 0.99996, "99.996%"],
  ["share", 0.00002, "0.002%"],
  ["share", 1, "100%"],
  ["ratio", 1.875, "1.88x"],
  ["rate", 10089, "10,089/s"],
  ["money", 13.7, "$13.70"],
  ["money", 0.00015166, "$0.000152"],
  ["bytes", 1536, "1.5 KB"],
])("%s %s reads %s", (unit, value, text) => expect(formatValue(unit, value)).toBe(text));

test.each([
  ["seconds", 177, 2.41, "177 ±2.5 s"],
  ["seconds", 0.152, 0.0064, "152 ±6.4 ms"],
  ["seconds", 7200, 600, "120 ±10 min"],
  ["share", 0.178, 0.002, "17.8 ±0.20%"],
  ["rate", 10083, 17.2, "10,083 ±18/s"],
  ["money", 13.7, 0.0059, "$13.70 ±0.01"],
  ["ratio", 3.55, 0.0015, "3.55 ±0.01x"],
])("%s %s within %s reads %s", (unit, value, margin, text) => expect(formatWithMargin(unit, value, margin)).toBe(text));

test("no text can carry a control character to the terminal", () => {
  expect(safeText("a\u001b[2Jb\u009b\u202ec\nd")).toBe("a\\u001b[2Jb\\u009b\\u202ec d");
  holds(fc.property(fc.string({ unit: "binary" }), (text) => !/\p{Cc}/u.test(safeText(text))));
});

test("wrapping keeps every word, and keeps a number with its unit", () => {
  expect(wrap("down for 45 s in all", 11)).toBe("down for\n45 s in all");
  holds(
    fc.property(fc.array(fc.stringMatching(/^[a-z支]{1,8}$/), { minLength: 1 }), (words) => {
      const wrapped = wrap(words.join(" "), 20, "> ");
      return widest(wrapped) <= 20 && wrapped.slice(2).split(/\s+/).join() === words.join();
    }),
  );
});

test("a table fits the terminal without cutting a number", () => {
  const row = fc.tuple(fc.stringMatching(/^[a-z支]{1,90}$/), ...Array(9).fill(fc.nat().map(String)));
  holds(
    fc.property(fc.array(row, { minLength: 1, maxLength: 3 }), fc.integer({ min: 40, max: 120 }), (rows, columns) => {
      const drawn = table([..."nabcdefghi"], rows, terminalOf(columns));
      return (
        widest(drawn) <= columns && rows.every((cells) => cells.slice(1).every((n) => drawn.split(/\s/).includes(n)))
      );
    }),
  );
});

test("a curve keeps its peak, and it and its axis fit the terminal", () => {
  const series = fc.array(fc.option(fc.nat(999_999)), { minLength: 1, maxLength: 1200, size: "max" });
  const seconds = fc.double({ min: 0.001, max: 30 * 86_400, noNaN: true });
  holds(
    fc.property(series, seconds, fc.integer({ min: 40, max: 120 }), (values, length, columns) => {
      const terminal = terminalOf(columns);
      const peak = Math.max(...values);
      expect(Math.max(...resample(values, plotWidth(terminal)))).toBe(peak);
      const drawn = chart(values, terminal, { height: 4 });
      expect(drawn.split("\n")).toHaveLength(5);
      expect(Number(drawn.slice(0, 8).replace(",", ""))).toBe(peak || 1);
      expect(widest(`${drawn}\n${timeAxis(length, terminal)}`)).toBeLessThanOrEqual(columns);
    }),
  );
});

test("a spike stands above its time on the axis", () => {
  const terminal = terminalOf(80);
  const [top] = chart(
    Array.from({ length: 360 }, (_, second) => (second === 180 ? 9 : 0)),
    terminal,
  ).split("\n");
  const labels = timeAxis(360, terminal).split("\n")[1];
  expect(Math.abs(top.indexOf("╭") - labels.indexOf("3m"))).toBeLessThanOrEqual(1);
});

test("JSON reads back as it was", () => {
  holds(fc.property(fc.jsonValue(), (value) => JSON.stringify(JSON.parse(toJson(value))) === JSON.stringify(value)));
});

test("CSV keeps formulas as text and numbers as numbers", () => {
  expect(parse(toCsv([["=1+1", "@a", 'a,"b"', -1.5, null]]))).toEqual([["'=1+1", "'@a", 'a,"b"', "-1.5", ""]]);
});
