import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { parseYamlDocuments } from "../../src/input/yaml.js";
import { refusals } from "../scenario/support.js";

const read = (text) => parseYamlDocuments(text, "f")[0];

describe("values", () => {
  test.each([
    ["%YAML 1.1\n---\non: no", { on: "no" }],
    ["\uFEFFa: 1\r\nb: 2\rc: 3", { a: 1, b: 2, c: 3 }],
    ['{\n\t"a": [\n\t\t1\n\t]\n}', { a: [1] }],
    ["{rate: 1,000/s, count: 1,000,000, on: 500,503}", { rate: "1,000/s", count: "1,000,000", on: "500,503" }],
    ["[1,000]", [1, 0]],
    ["1.10: a\nnull: b", { "1.10": "a", null: "b" }],
    ["a: !!js/function 'process.exit(1)'", { a: "process.exit(1)" }],
    ["{a: , b: 1}", { a: null, b: 1 }],
  ])("%j", (text, value) => expect(read(text).value).toEqual(value));

  test("merge keys give what the yaml package gives, in the same order", () => {
    const text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], z: 3, w: 4}";
    expect(JSON.stringify(read(text).value)).toBe(JSON.stringify(parse(text, { merge: true })));
  });

  test("any JSON reads as JSON.parse reads it", () => {
    const json = fc.json({ maxDepth: 4 }).filter((text) => !/__proto__|"<<"/.test(text));
    fc.assert(
      fc.property(json, (text) => void expect(read(text).value).toEqual(JSON.parse(text))),
      { seed: 1 },
    );
  });
});

test("locations lead through aliases and merge keys to where the key was typed", () => {
  const { locate } = read("a: &a\n  x: [1, 2]\n  y: 1\nb: *a\nc:\n  <<: *a\n  y: 2\n");
  expect(locate(["b", "x", 1])).toEqual({ file: "f", line: 2, column: 10 });
  expect(locate(["c", "x"]).line).toBe(2);
  expect(locate(["c", "y"]).line).toBe(7);
  expect(locate(["c", 0, "y"]).line).toBe(7);
  expect(locate(["c", "absent", "deeper"]).line).toBe(5);
});

const laughs = Array.from({ length: 30 }, (_, i) => `k${i + 1}: &k${i + 1} [*k${i}, *k${i}, *k${i}]`).join("\n");
const chain = Array.from({ length: 100 }, (_, i) => `k${i + 1}: &k${i + 1} [*k${i}]`).join("\n");

test.each([
  ["a duplicate key", "a: 1\nb: 2\na: 3", /^f:3:1: duplicate key "a", which is also on line 1/],
  ["a tab", "a:\n\tb: 1", /^f:2:1: .*tab/],
  ["a billion laughs", `k0: &k0 x\n${laughs}`, /^f:13:\d+: .*limit of 1000000 values/],
  ["an alias to itself", "a: &a\n  b: *a", /^f:2:6: .*inside its own anchor/],
  ["an unquoted star", "*.timeout : 1s", /^f:1:1: .*needs quotes/],
  ["a lone star", "column: *", /^f:1:9: .*needs quotes/],
  ["deep brackets", "[".repeat(100) + "]".repeat(100), /limit of 64 levels/],
  ["brackets deeper than the stack", "[".repeat(20_000) + "]".repeat(20_000), /limit of 64 levels/],
  ["depth by aliases", `k0: &k0 x\n${chain}`, /limit of 64 levels/],
  ["__proto__", "__proto__: {polluted: 1}", /^f:1:1: .*reserved/],
  ["no space after a colon", "{attempts:3}", /space after the colon/],
  ["a comma in text", "{on: 5xx, 429}", /^f:1:11: .*comma ends a value/],
  ["too many tokens", "\n".repeat(1_000_001), /limit of 1000000 YAML tokens/],
  ["too many documents", "---\n".repeat(10_001), /limit of 10000 documents/],
  ["a pasted space", "a:\u00A01\nb: 2", /^f:1:1: .*non-breaking/],
  ["a pasted indent", "a:\n\u00A0\u00A0b: 2", /^f:2:1: .*non-breaking/],
  ["a Markdown fence", "```yaml\na: 1\n```", /^f:1:1: .*fence/],
  ["a template", "a: {{ rate }}", /placeholder/],
  ["a colon in text", "a: 1\nb: why: because", /^f:2:.*quotes/],
])("%s is refused", (_, text, message) => {
  expect(refusals(() => read(text))).toEqual([expect.stringMatching(message)]);
});
