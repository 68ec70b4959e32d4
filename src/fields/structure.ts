import * as v from "valibot";
import type { Problem } from "../kernel/problem.js";
import { suggest, suggestKey } from "./suggest.js";
import { UnitError } from "./units.js";

/** Reads one value of a scenario. The same object gives that value's JSON Schema. */
export type Field<Value> = v.GenericSchema<unknown, Value>;
export type Keys = v.ObjectEntries;
export type ValueOf<Schema extends v.GenericSchema> = v.InferOutput<Schema>;
export type ValuesOf<Entries extends Keys> = v.InferOutput<v.ObjectSchema<Entries, undefined>>;

export function isMapping(input: unknown): input is Record<string, unknown> {
  return typeof input === "object" && input !== null && !Array.isArray(input);
}

export function describeInput(input: unknown): string {
  if (input === null || input === undefined) return "nothing";
  if (Array.isArray(input)) return "a list";
  return isMapping(input) ? "a mapping" : JSON.stringify(String(input).slice(0, 60));
}

/** A field that fails whatever it is given. */
export function refuse(message: string): Field<never> {
  return v.never(message);
}

function missingKey(issue: v.BaseIssue<unknown>): string {
  return `the key ${issue.expected} is missing`;
}

/** A mapping with a refusal among its keys. The other keys are still read, so that their errors are reported too. */
function failing(entries: Keys): Field<never> {
  return v.object(entries, missingKey) as unknown as Field<never>;
}

/** A single value. `read` throws a UnitError that says what is wrong. */
export function scalar<Value>(
  jsonSchema: Record<string, unknown>,
  expected: string,
  read: (input: string | number | boolean) => Value,
): Field<Value> {
  return v.pipe(
    v.unknown(),
    v.metadata(jsonSchema),
    v.rawTransform(({ dataset: { value }, addIssue, NEVER }) => {
      try {
        if (typeof value === "object" || value === undefined) {
          throw new UnitError(`expected ${expected}, but found ${describeInput(value)}`);
        }
        return read(value as string | number | boolean);
      } catch (error) {
        if (!(error instanceof UnitError)) throw error;
        addIssue({ message: error.message });
        return NEVER;
      }
    }),
  );
}

/** A key that must be there. */
export function required<Value>(field: Field<Value>, about: string): Field<Value> {
  return v.pipe(field, v.description(about));
}

/** A key with a default, which is written as a user would write it. */
export function defaulted<Value>(
  field: Field<Value>,
  fallback: string | number | boolean | object,
  about: string,
): Field<Value> {
  return v.optional(required(field, about), fallback) as Field<Value>;
}

/** A key that may be left out. */
export function optional<Value>(field: Field<Value>, about: string): v.OptionalSchema<Field<Value>, undefined> {
  return v.optional(required(field, about));
}

/**
 * One of several forms, picked by looking at the input, so that an error speaks of the form that was meant.
 * The JSON Schema converter asks with no input, and gets them all.
 */
export function either<Value>(forms: readonly v.GenericSchema[], pick: (input: unknown) => Field<Value>): Field<Value> {
  return v.lazy((input) => {
    if (input !== undefined) return pick(input);
    return (forms.length === 1 ? forms[0] : v.union(forms)) as Field<Value>;
  });
}

/** Rewrites the input before `field` sees it. */
export function rewritten<Value>(rewrite: (input: unknown) => unknown, field: Field<Value>): Field<Value> {
  return v.pipe(v.unknown(), v.transform(rewrite), field);
}

export function converted<From, To>(field: Field<From>, convert: (value: From) => To): Field<To> {
  return v.pipe(field, v.transform(convert));
}

/** Better advice than "did you mean" for a key that people bring from elsewhere. */
export type KeyAdvice = (key: string, value: unknown) => string | undefined;

/** Fixed keys. Every unknown one is reported, and a key left empty in YAML counts as `{}`. */
export function mapping<Entries extends Keys>(entries: Entries, advise?: KeyAdvice): Field<ValuesOf<Entries>> {
  const exact = v.strictObject(entries, missingKey) as Field<ValuesOf<Entries>>;
  return either([exact], (input) => {
    if (input === null) return rewritten(() => ({}), exact);
    if (!isMapping(input)) {
      const keys = Object.keys(entries).slice(0, 4).join(", ");
      return refuse(`expected a mapping with keys such as ${keys}, but found ${describeInput(input)}`);
    }
    const unknown = Object.keys(input).filter((key) => !Object.hasOwn(entries, key));
    if (unknown.length === 0) return exact;
    const refusals = unknown.map((key) => {
      const advice = advise?.(key, input[key]) ?? suggestKey(key, Object.keys(entries));
      return [key, refuse(`unknown key "${key}". ${advice}`)];
    });
    return failing({ ...entries, ...Object.fromEntries(refusals) });
  });
}

/** Spelling that ignores case and the difference between `least-busy`, `leastBusy` and `least_busy`. */
export function looseSpelling(word: unknown): string {
  return String(word)
    .toLowerCase()
    .replace(/[\s_-]/g, "");
}

type KeysByKind = readonly (readonly [string, Keys])[];

/** Offers the kinds that take all the keys that were written, or else every kind. */
function missingTag(tag: string, input: object, keysByKind: KeysByKind): string {
  const fitting = keysByKind.filter(([, keys]) => Object.keys(input).every((key) => Object.hasOwn(keys, key)));
  const names = (fitting.length > 0 ? fitting : keysByKind).map(([name]) => name);
  return `the key "${tag}" is missing. ${names.length === 1 ? `Add ${tag}: ${names[0]}` : `Choose from: ${names.join(", ")}`}.`;
}

/** A mapping whose `kind` says which keys it has. A kind that needs no keys may be written as its bare name. */
export function kinds<Value>(keysByKind: KeysByKind, tag = "kind"): Field<Value> {
  const names = keysByKind.map(([name]) => name);
  const forms = keysByKind.map(([name, keys]) => mapping({ [tag]: v.literal(name), ...keys }));
  const bareNames = keysByKind.filter(([, keys]) => Object.values(keys).every((key) => key.type === "optional"));
  const bare = bareNames.length > 0 ? [v.picklist(bareNames.map(([name]) => name))] : [];
  return either([...bare, ...forms], (input) => {
    const written = isMapping(input) ? input[tag] : input;
    if (isMapping(input) && written === undefined) return refuse(missingTag(tag, input, keysByKind));
    if (typeof written !== "string") {
      return refuse(`expected a mapping with a "${tag}" of ${names.join(", ")}, but found ${describeInput(written)}`);
    }
    const index = names.findIndex((name) => looseSpelling(name) === looseSpelling(written));
    if (index === -1) {
      const unknown = refuse(`unknown ${tag} "${written}". ${suggest(written, names)}`);
      return isMapping(input) ? failing({ [tag]: unknown }) : unknown;
    }
    return rewritten(() => ({ ...(isMapping(input) ? input : {}), [tag]: names[index] }), forms[index] as Field<never>);
  });
}

/** A list. A lone item counts as a list of one. */
export function list<Item>(item: Field<Item>, least = 0, most = 10_000): Field<Item[]> {
  const items = v.array(item) as Field<Item[]>;
  return either([items, item], (input) => {
    const given = Array.isArray(input) ? input : input === null ? [] : [input];
    if (given.length < least) return refuse(`expected a list of at least ${least}`);
    if (given.length > most) return refuse(`a list of ${given.length} is past the limit of ${most}`);
    return rewritten(() => given, items);
  });
}

function faultOfName(name: string): string | undefined {
  if (name.trim() === "" || name.length > 200) return "a name needs 1 to 200 characters";
  if (/[.*]/.test(name)) return 'a name cannot hold "." or "*", which paths and metric names use; try "-"';
  if (/^\d+$/.test(name)) return "a name cannot be a bare number, which paths use for list indexes";
  return name in Object.prototype || name === "prototype" ? `"${name}" is reserved; choose another name` : undefined;
}

/** Things that the user names, in the order written. */
export function named<Item>(item: Field<Item>, most = 1_000): Field<Record<string, Item>> {
  const items = v.record(v.string(), item) as Field<Record<string, Item>>;
  return either([items], (input) => {
    if (input === null) return rewritten(() => ({}), items);
    if (!isMapping(input)) return refuse(`expected a mapping from names, but found ${describeInput(input)}`);
    const names = Object.keys(input);
    if (names.length > most) return refuse(`${names.length} entries are past the limit of ${most}`);
    if (!names.some(faultOfName)) return items;
    const entries = names.map((name) => [name, faultOfName(name) ? refuse(faultOfName(name) as string) : item]);
    return failing(Object.fromEntries(entries));
  });
}

/** Adds a rule about a value that was read without error. It returns what is wrong, at paths relative to the value. */
export function ruled<Value>(field: Field<Value>, rule: (value: Value) => Iterable<Problem>): Field<Value> {
  return v.pipe(
    field,
    v.rawCheck(({ dataset, addIssue }) => {
      if (dataset.issues) return;
      for (const { path, message } of rule(dataset.value as Value)) {
        const items = path.map((key) => ({
          type: "unknown",
          origin: "value",
          input: undefined,
          key,
          value: undefined,
        }));
        addIssue({ message, path: items.length > 0 ? (items as never) : undefined });
      }
    }),
  );
}

/** Reads `input`, giving either its value or everything that is wrong with it. */
export function readField<Value>(field: Field<Value>, input: unknown): { value?: Value; problems: Problem[] } {
  const result = v.safeParse(field, input ?? null);
  if (result.success) return { value: result.output, problems: [] };
  return {
    problems: result.issues.map(({ path = [], message }) => ({
      path: path.map(({ key }) => key as string | number),
      message,
    })),
  };
}
