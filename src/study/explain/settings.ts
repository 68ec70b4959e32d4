import { statusName } from "../../fields/status.js";
import { isMapping, type Keys } from "../../fields/structure.js";
import { writeDuration } from "../../fields/units.js";
import type { StatusMix } from "../../model/service/errors.js";
import { toDigits } from "../quantity.js";

/** A value as a user would write it. */
export type Setting = string | number | boolean | readonly Setting[] | Settings;
export type Settings = { readonly [key: string]: Setting };

/** The parts of a valibot schema, or of an action in its pipe, that say how a value is written. */
interface Form {
  readonly type: string;
  readonly pipe?: readonly Form[];
  readonly wrapped?: Form;
  readonly getter?: (input: undefined) => Form;
  readonly options?: readonly Form[];
  readonly entries?: Readonly<Record<string, Form>>;
  readonly item?: Form;
  readonly value?: Form;
  readonly literal?: unknown;
  readonly metadata?: { readonly examples?: readonly string[] };
}

const formsByField = new WeakMap<Form, Form[]>();

/** All the ways in which a field may be written. */
function formsOf(field: Form): Form[] {
  let forms = formsByField.get(field);
  if (!forms) {
    const inner = field.type === "union" ? field.options : (field.wrapped ?? field.getter?.(undefined));
    forms = [field.pipe ?? inner ?? []].flat().flatMap(formsOf);
    if (forms.length === 0) forms = [field];
    formsByField.set(field, forms);
  }
  return forms;
}

function writeShare(share: number): string {
  return `${toDigits(share * 100)}%`;
}

/** A field's first example shows its unit. */
function writeNumber(value: number, forms: readonly Form[]): Setting {
  if (value === Infinity) return forms.some(({ literal }) => literal === "unlimited") ? "unlimited" : "none";
  const example = forms.find(({ metadata }) => metadata?.examples)?.metadata?.examples?.[0] ?? "";
  if (example.endsWith("ms")) return writeDuration(value);
  if (example.endsWith("/s")) return `${toDigits(value)}/s`;
  if (example.endsWith("%")) return writeShare(value);
  return example.endsWith("B") ? `${value}B` : value;
}

function isStatusMix(value: unknown): value is StatusMix {
  return Array.isArray(value) && isMapping(value[0]) && "status" in value[0] && "share" in value[0];
}

/** Where a mapping has several forms, a key with one fixed value, such as `kind`, tells them apart. */
function hasTagOf(entries: Readonly<Record<string, Form>>, value: Record<string, unknown>): boolean {
  return Object.entries(entries).every(([key, { type, literal }]) => type !== "literal" || literal === value[key]);
}

function write(value: unknown, field: Form): Setting {
  const forms = formsOf(field);
  if (value === null) return "none";
  if (typeof value === "number") return writeNumber(value, forms);
  if (isStatusMix(value)) {
    return Object.fromEntries(value.map(({ status, share }) => [statusName(status), writeShare(share)]));
  }
  if (Array.isArray(value)) return value.map((item) => write(item, forms.find(({ item }) => item)?.item ?? field));
  if (!isMapping(value)) return value as Setting;
  const each = forms.find(({ type }) => type === "record")?.value;
  if (each) return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, write(item, each)]));
  const entries = forms.find(({ entries }) => entries && hasTagOf(entries, value))?.entries ?? {};
  const given = Object.keys(entries).filter((key) => value[key] !== undefined);
  const written = Object.fromEntries(given.map((key) => [key, write(value[key], entries[key])]));
  if (given.join() === "kind") return written.kind;
  // A plain duration is read as a distribution of this kind.
  return value.kind === "fixed" && "value" in written ? written.value : written;
}

/** Writes a scenario back with its defaults filled in. The fields that read it say which unit each number has. */
export function writeSettings(scenario: object, keys: Keys): Settings {
  return write(scenario, { type: "object", entries: keys as Form["entries"] }) as Settings;
}
