import fc from "fast-check";
import { expect, test } from "vitest";
import { parseDuration, parseRate, parseShare, parseSize, UnitError, writeDuration } from "../../src/fields/units.js";
import { InputError } from "../../src/input/error.js";
import { bundledScenarios } from "../../src/scenario/bundled.js";
import { parseExpectation } from "../../src/scenario/expectation.js";
import { loadScenario, parseScenario } from "../../src/scenario/load.js";
import { withValueAt } from "../../src/scenario/paths.js";
import { parseTraffic } from "../../src/scenario/traffic/files.js";
import { BASE, unlessRefused } from "./support.js";

// FUZZ_RUNS=20000 makes a long run.
const OPTIONS = { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 300) };
const holds = (arbitrary, check) =>
  fc.assert(
    fc.property(arbitrary, (value) => void check(value)),
    OPTIONS,
  );

const piece = (words) =>
  fc.oneof({ weight: 8, arbitrary: fc.constantFrom(...words) }, fc.string({ unit: "binary", maxLength: 2 }));
const madeOf = (words, joiner = "") => fc.array(piece(words), { maxLength: 7 }).map((pieces) => pieces.join(joiner));

/** One of `texts`, with a few stretches replaced. */
function damaged(texts, words) {
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat(9999)), fc.nat(6), piece(words)), { minLength: 1, maxLength: 3 });
  return fc.tuple(fc.constantFrom(...texts), edits).map(([whole, list]) =>
    list.reduce((text, [place, length, put]) => {
      const at = place % (text.length + 1);
      return text.slice(0, at) + put + text.slice(at + length);
    }, whole),
  );
}

const QUANTITY = ["0", "1", "25", "000", "1e308", "e-9", ".", ",", "-", " ", "ms", "s", "m", "h", "/", "k", "%", "KB"];

test.each([parseDuration, parseRate, parseShare, parseSize])("%o gives a finite amount or a refusal", (parse) => {
  holds(madeOf(QUANTITY), (text) => {
    const value = unlessRefused(() => parse(text), UnitError) ?? 0;
    expect(value >= 0 && value < Infinity).toBe(true);
  });
});

test("a written duration reads back", () => {
  holds(
    fc.maxSafeNat().map((n) => n % 1e14),
    (us) => expect(parseDuration(writeDuration(us))).toBe(us),
  );
});

test("an expectation has a finite limit, or is refused", () => {
  const lines = ["latency.p99 <= 250ms in 90% of seeds", "peakRate > 5/s", "cost != $3", "logs.bytes < 1KB"];
  holds(damaged(lines, [...QUANTITY, "<", "=", " in "]), (text) => {
    const { limit = 0, seedShare = 1 } = unlessRefused(() => parseExpectation(text), UnitError) ?? {};
    expect(Number.isFinite(limit) && seedShare > 0 && seedShare <= 1).toBe(true);
  });
});

test("any path applies or is refused, and changes nothing else", () => {
  const base = parseScenario(BASE);
  const before = JSON.stringify(base.written);
  const keys = "* * 0 1 clients services faults expect app api db calls via retry traffic length constructor __proto__";
  holds(fc.tuple(madeOf(keys.split(" "), "."), fc.jsonValue({ maxDepth: 2 })), ([path, value]) => {
    unlessRefused(() => base.with({ set: { [path]: value } }));
    expect(JSON.stringify(base.written)).toBe(before);
    expect(Object.keys(Object.prototype)).toEqual([]);
  });
});

const bundled = bundledScenarios().map(({ file }) => loadScenario(file));

function expectResultOrLocatedError(text) {
  try {
    parseScenario(text).everyVariant();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const lines = text.split(/\r\n?|\n/).length;
    expect(error.problems).not.toEqual([]);
    expect(error.problems.filter(({ line, message }) => !(line >= 1 && line <= lines && message))).toEqual([]);
  }
}

test("damaged scenario text loads or has errors with lines", () => {
  const words = [..."{}[]:,-*&!|>?#'\"\t\n", "", ": ", "&a ", "*a", "<<: ", "\n---\n", "null", "1e999", "\n  "];
  holds(damaged([BASE, bundled[0].text.replace(/^\s*#.*\n/gm, "")], words), expectResultOrLocatedError);
}, 600_000);

function placesIn(value, path = []) {
  if (typeof value !== "object" || value === null) return [path];
  const keys = Array.isArray(value) ? [...value.keys()] : Object.keys(value);
  return [path, ...keys.flatMap((key) => placesIn(value[key], [...path, key]))];
}

test("any value at any place loads or has errors with lines", () => {
  const places = bundled.flatMap(({ written: { variants, ...written } }) =>
    placesIn(written).map((path) => [written, path]),
  );
  const odd = fc.constantFrom(
    "none",
    "unlimited",
    "0s",
    "0/s",
    0,
    1e12,
    [],
    {},
    [[]],
    { toString: 1 },
    [{ toString: 1 }],
    { kind: {} },
  );
  holds(
    fc.tuple(fc.constantFrom(...places), fc.oneof(odd, fc.jsonValue({ maxDepth: 2 }))),
    ([[written, path], value]) =>
      expectResultOrLocatedError(JSON.stringify(withValueAt(written, path, value), null, 1)),
  );
}, 600_000);

test("a damaged traffic file gives a rising series of finite rates, or is refused", () => {
  const files = [
    "Title\nTime,rps\n2024-03-01 10:00:00,5\n2024-03-01 10:01:00,6.5\n2024-03-01 10:02:00,7\n",
    "sep=;\nDatum;Zeit;a\n01/03/2024;10:00;1,5\n13/03/2024;10:01;2\n",
    "1709287200,1\n1709287260,2\n",
    '{"data":{"result":[{"metric":{"a":"b"},"values":[[1709287200,"1"],[1709287260,"2"]]}]}}',
  ];
  holds(damaged(files, [...QUANTITY, ...'",;\t\n:[]{}', "", "null"]), (text) => {
    const series = unlessRefused(() => parseTraffic(text, "t", {}))?.series;
    if (!series) return;
    const { edgesUs, perSecond } = series;
    expect([edgesUs[0], edgesUs.length]).toEqual([0, perSecond.length + 1]);
    expect(perSecond.every((rate, i) => rate >= 0 && rate < Infinity && edgesUs[i + 1] > edgesUs[i])).toBe(true);
  });
}, 600_000);
