import * as v from "valibot";
import type { Micros } from "../kernel/time.js";
import { either, type Field, looseSpelling, rewritten, scalar } from "./structure.js";
import { suggest } from "./suggest.js";
import { parseDuration, parseNumber, parseRate, parseRatio, parseShare, parseSize, UnitError } from "./units.js";

const MOST_PER_SECOND = 1e9;
const WITH_UNIT = { type: "string", pattern: "^\\s*[0-9.].*[a-zA-Z]\\s*$" };
const PERCENT = { type: "string", pattern: "^\\s*[0-9.]+\\s*%\\s*$" };

function quantity(schema: Record<string, unknown>, expected: string, parse: (text: string) => number): Field<number> {
  return scalar(schema, expected, (input) => parse(String(input)));
}

function aboveZero(parse: (text: string) => number): (text: string) => number {
  return (text) => {
    const value = parse(text);
    if (value === 0) throw new UnitError("must be more than 0");
    return value;
  };
}

function parseBoundedRate(text: string): number {
  const perSecond = parseRate(text);
  if (perSecond > MOST_PER_SECOND) throw new UnitError(`${text} is past the limit of ${MOST_PER_SECOND}/s`);
  return perSecond;
}

const DURATION = { ...WITH_UNIT, examples: ["250ms", "1.5s", "1m30s"] };
const RATE = { ...WITH_UNIT, examples: ["500/s", "30/min"] };
const SHARE = { anyOf: [PERCENT, { type: "number", minimum: 0, maximum: 1 }], examples: ["10%"] };

export const duration: Field<Micros> = quantity(DURATION, "a duration such as 250ms", parseDuration);
export const positiveDuration: Field<Micros> = quantity(DURATION, "a duration such as 250ms", aboveZero(parseDuration));
/** As a number a second. */
export const rate: Field<number> = quantity(RATE, "a rate such as 500/s", parseBoundedRate);
export const positiveRate: Field<number> = quantity(RATE, "a rate such as 500/s", aboveZero(parseBoundedRate));
/** From 0 to 1. */
export const share: Field<number> = quantity(SHARE, "a share such as 10%", parseShare);
export const positiveShare: Field<number> = quantity(SHARE, "a share such as 10%", aboveZero(parseShare));
/** Like a share, but may pass 100%. A bare 20 is refused, since it is far more often meant as 20% than as 2000%. */
export const ratio: Field<number> = quantity(SHARE, "a ratio such as 20%", (text) =>
  text.includes("%") ? parseRatio(text) : parseShare(text),
);
/** As bytes. */
export const size: Field<number> = quantity({ ...WITH_UNIT, examples: ["2KB"] }, "a size such as 2KB", parseSize);

export function number(least = 0, most = 1e12): Field<number> {
  return quantity({ type: "number", minimum: least, maximum: most }, "a number", (text) => within(text, least, most));
}

export function count(least = 0, most = 1e9): Field<number> {
  return quantity({ type: "integer", minimum: least, maximum: most }, "a whole number", (text) => {
    const value = within(text, least, most);
    if (!Number.isInteger(value)) throw new UnitError(`${text} is not a whole number`);
    return value;
  });
}

function within(text: string, least: number, most: number): number {
  const value = parseNumber(text);
  if (value < least) throw new UnitError(`must be at least ${least}, not ${text}`);
  if (value > most) throw new UnitError(`${text} is past the limit of ${most}`);
  return value;
}

export const text: Field<string> = scalar({ type: "string" }, "text", String);

export const flag: Field<boolean> = scalar({ type: "boolean" }, "true or false", (input) => {
  if (/^(?:true|yes|on)$/i.test(String(input))) return true;
  if (/^(?:false|no|off)$/i.test(String(input))) return false;
  throw new UnitError(`expected true or false, but found "${input}"`);
});

export function oneOf<const Word extends string>(words: readonly Word[]): Field<Word> {
  return scalar({ enum: words }, `one of ${words.join(", ")}`, (input) => {
    const word = words.find((each) => looseSpelling(each) === looseSpelling(input));
    if (word === undefined) throw new UnitError(`unknown value "${input}". ${suggest(String(input), words)}`);
    return word;
  });
}

function orWord<Value, Meaning>(field: Field<Value>, word: string, meaning: Meaning): Field<Value | Meaning> {
  const literal = rewritten(() => meaning, v.any());
  return either<Value | Meaning>([field, v.literal(word)], (input) =>
    typeof input === "string" && looseSpelling(input) === word ? literal : field,
  );
}

/** `unlimited` reads as Infinity. */
export function orUnlimited(field: Field<number>): Field<number> {
  return orWord(field, "unlimited", Infinity);
}

/** `all` reads as undefined, like a key that is left out. */
export function orAll(field: Field<number>): Field<number | undefined> {
  return orWord(field, "all", undefined);
}

/** `none` reads as Infinity: a time limit that is never reached. */
export function orNever(field: Field<Micros>): Field<Micros> {
  return orWord(field, "none", Infinity);
}

/** `none` reads as null, so that a variant can switch a setting off. */
export function orNone<Value>(field: Field<Value>): Field<Value | null> {
  return orWord(field, "none", null);
}
