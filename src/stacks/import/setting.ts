import { describeInput, type Field, isMapping, looseSpelling, readField } from "../../fields/structure.js";
import { text } from "../../fields/values.js";
import { InputError, type Location } from "../../input/error.js";
import type { Path } from "../../kernel/problem.js";

export const UNRENDERED =
  "this is a template that has not been rendered. Import the output of helm template, kustomize build or envsubst";
const PLACEHOLDER = /\{\{|\$\{|\$\(|<%/;

/** A place in a config file, which may be empty. It remembers which of its keys were asked for. */
export class Setting {
  readonly value: unknown;
  readonly path: Path;
  private readonly locate: (path: Path) => Location;
  private asked = false;
  private known: Setting[] | undefined;

  constructor(value: unknown, path: Path, locate: (path: Path) => Location) {
    this.value = value;
    this.path = path;
    this.locate = locate;
  }

  get key(): string {
    return String(this.path.at(-1) ?? "");
  }

  get location(): Location {
    return this.locate(this.path);
  }

  get present(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  /** A mapping's values or a list's items; nothing for anything else. */
  get children(): Setting[] {
    const { value } = this;
    const entries = Array.isArray(value) ? value.entries() : isMapping(value) ? Object.entries(value) : [];
    this.known ??= Array.from<[string | number, unknown], Setting>(entries, ([key, child]) => this.child(key, child));
    return this.known;
  }

  /** Those that `get` has never given out. */
  get unread(): Setting[] {
    return this.children.filter((child) => !child.asked && child.present);
  }

  /** Follows keys in any of snake, camel or kebab case. What is missing comes back as not `present`. */
  get(key: string, ...deeper: string[]): Setting {
    if (this.present && !isMapping(this.value)) this.wrongShape("a mapping");
    const [found = this.child(key, undefined), twin] = this.matching(key);
    if (twin) twin.fail(`this sets "${found.key}" a second time`);
    found.asked = true;
    return deeper.length === 0 ? found : found.get(deeper[0], ...deeper.slice(1));
  }

  /** Safe to ask of anything, so it serves to tell what a document is. */
  has(key: string): boolean {
    return this.matching(key).some(({ present }) => present);
  }

  items(): Setting[] {
    if (this.present && !Array.isArray(this.value)) this.wrongShape("a list");
    return this.children;
  }

  /** Undefined if it is not there. */
  read<Value>(field: Field<Value>): Value | undefined {
    if (!this.present) return undefined;
    if (typeof this.value === "string" && PLACEHOLDER.test(this.value)) this.fail(UNRENDERED);
    const { value, problems } = readField(field, this.value);
    return problems.length > 0 ? this.fail(problems[0].message) : value;
  }

  require<Value>(field: Field<Value>): Value {
    return this.read(field) ?? this.fail("this key is required, and is missing");
  }

  text(): string | undefined {
    return this.read(text);
  }

  /** The items of a list, or of text with commas between them. */
  words(): string[] {
    const parts = Array.isArray(this.value) ? this.children : [this];
    return parts.flatMap((part) => (part.text() ?? "").split(",").map((word) => word.trim())).filter(Boolean);
  }

  /** The same place, holding something else. */
  holding(value: unknown): Setting {
    return new Setting(value, this.path, this.locate);
  }

  fail(message: string): never {
    throw new InputError([{ ...this.location, path: this.path, message }]);
  }

  private matching(key: string): Setting[] {
    const wanted = looseSpelling(key);
    return isMapping(this.value) ? this.children.filter((child) => looseSpelling(child.key) === wanted) : [];
  }

  private child(key: string | number, value: unknown): Setting {
    return new Setting(value, [...this.path, key], this.locate);
  }

  private wrongShape(expected: string): never {
    if (typeof this.value === "string" && PLACEHOLDER.test(this.value)) this.fail(UNRENDERED);
    this.fail(`expected ${expected}, but found ${describeInput(this.value)}`);
  }
}

/** The first that is present, or else the last. */
export function firstPresent(...settings: Setting[]): Setting {
  return settings.find(({ present }) => present) ?? settings[settings.length - 1];
}
