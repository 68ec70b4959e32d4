import { join } from "node:path";
import { expect, test } from "vitest";
import { MEGABYTE, readTextFile } from "../../src/input/text-file.js";
import { folderWith, refusals } from "../scenario/support.js";

test("reads UTF-8 up to the limit, without its byte-order mark", () => {
  const folder = folderWith({ a: "\uFEFF決済", full: "é".repeat(MEGABYTE / 2) });
  expect(readTextFile(join(folder, "a"))).toBe("決済");
  expect(readTextFile(join(folder, "full"), MEGABYTE)).toHaveLength(MEGABYTE / 2);
});

test.each([
  ["absent", /no such file/],
  [".", /directory/],
  ["wide", /not UTF-8/],
  ["latin", /not UTF-8/],
  ["large", /limit of 1 MB/],
])("names what is wrong with %s", (name, cause) => {
  const folder = folderWith({
    wide: Buffer.from("\uFEFFa: 1", "utf16le"),
    latin: Buffer.from("name: café\n", "latin1"),
    large: "x".repeat(MEGABYTE + 1),
  });
  expect(refusals(() => readTextFile(join(folder, name), MEGABYTE))).toEqual([expect.stringMatching(cause)]);
});
