import { type Alias, isAlias, isMap, isScalar, isSeq, type Pair, type ParsedNode, type YAMLMap } from "yaml";
import { isMapping } from "../fields/structure.js";
import type { Path } from "../kernel/problem.js";
import { InputError, type LocatedProblem, type Location } from "./error.js";

export const MOST_DEPTH = 64;
const MOST_VALUES = 1_000_000;
export const TOO_DEEP = `values are nested deeper than the limit of ${MOST_DEPTH} levels`;

type ParsedPair = Pair<ParsedNode, ParsedNode | null>;

interface Anchored {
  readonly value: unknown;
  /** How many values, and how many levels, an alias to it stands for. */
  readonly size: number;
  readonly height: number;
}

/** Turns one document's nodes into plain data, within limits, and remembers where each key and item was written. */
export class YamlData {
  readonly value: unknown;
  private readonly start: number;
  private readonly offsets = new WeakMap<object, Map<string, number>>();
  /** Null while the anchor's own value is being read. */
  private readonly anchors = new Map<string, Anchored | null>();
  private readonly at: (offset: number) => Location;
  private readonly mistakes: LocatedProblem[];
  private size = 0;
  private deepest = 0;

  constructor(root: ParsedNode | null, at: (offset: number) => Location, mistakes: LocatedProblem[]) {
    this.at = at;
    this.mistakes = mistakes;
    this.start = root?.range[0] ?? 0;
    this.value = this.read(root, 0);
  }

  offsetOf(path: Path): number {
    let [value, offset] = [this.value, this.start];
    for (const key of path) {
      // A lone item may stand for a list of one.
      if (key === 0 && !Array.isArray(value)) continue;
      const found = this.offsets.get(value as object)?.get(String(key));
      if (found === undefined) break;
      [value, offset] = [(value as Record<string, unknown>)[key], found];
    }
    return offset;
  }

  private read(node: ParsedNode | null, depth: number): unknown {
    if (node === null) return null;
    if (isAlias(node)) return this.readAlias(node, depth);
    if (!node.anchor) return this.readOwn(node, depth);
    const [sizeBefore, deepestBefore] = [this.size, this.deepest];
    this.anchors.set(node.anchor, null);
    this.deepest = depth;
    const value = this.readOwn(node, depth);
    this.anchors.set(node.anchor, { value, size: this.size - sizeBefore, height: this.deepest - depth });
    this.deepest = Math.max(this.deepest, deepestBefore);
    return value;
  }

  private readOwn(node: Exclude<ParsedNode, Alias.Parsed>, depth: number): unknown {
    this.count(node, 1, depth);
    if (isMap(node)) return this.readMapping(node, depth);
    if (!isSeq(node)) return node.value;
    const items = node.items.map((item) => this.read(item, depth + 1));
    this.offsets.set(items, new Map(node.items.map((item, index) => [String(index), startOf(item)])));
    return items;
  }

  private readAlias(node: Alias.Parsed, depth: number): unknown {
    const name = node.source;
    const anchored = this.anchors.get(name);
    if (anchored === null) throw this.refusal(node, `the alias *${name} is inside its own anchor, so it never ends`);
    if (anchored === undefined) {
      throw this.refusal(node, `no anchor &${name} comes before this alias. Text that starts with * needs quotes`);
    }
    this.count(node, anchored.size, depth + anchored.height);
    return anchored.value;
  }

  private readMapping(node: YAMLMap.Parsed, depth: number): Record<string, unknown> {
    const mapping: Record<string, unknown> = {};
    const offsets = new Map<string, number>();
    const merged: unknown[] = [];
    for (const pair of node.flow ? withNumbersRejoined(node.items) : node.items) {
      const key = this.readKey(pair, depth);
      const value = this.read(pair.value, depth + 1);
      if (key === undefined) continue;
      if (key === "<<") {
        if ([value].flat().every(isMapping)) merged.push(value);
        else this.note(pair.key, "<< merges a mapping, as in <<: *defaults");
      } else if (offsets.has(key)) {
        const { line } = this.at(offsets.get(key) as number);
        this.note(pair.key, `duplicate key "${key}", which is also on line ${line}`);
      } else {
        mapping[key] = value;
        offsets.set(key, pair.key.range[0]);
      }
    }
    this.offsets.set(mapping, offsets);
    return merged.length === 0 ? mapping : this.merge([mapping, ...(merged.flat() as Record<string, unknown>[])]);
  }

  /** The first source that has a key gives its value. Merged keys come first, as the order of calls matters. */
  private merge(sources: readonly Record<string, unknown>[]): Record<string, unknown> {
    const mapping = Object.fromEntries([...sources.slice(1), ...sources.toReversed()].flatMap(Object.entries));
    this.offsets.set(mapping, new Map(sources.toReversed().flatMap((source) => [...(this.offsets.get(source) ?? [])])));
    return mapping;
  }

  private readKey({ key: node, value }: ParsedPair, depth: number): string | undefined {
    const read = isMap(node) || isSeq(node) ? node : this.read(node, depth + 1);
    if (read !== null && typeof read === "object") {
      throw this.refusal(node, "a key must be text, not a list or a mapping. Is there a {{ placeholder }} left here?");
    }
    const key = isScalar(node) ? node.source : String(read);
    if (key === "__proto__") {
      this.note(node, '"__proto__" is reserved; choose another name');
    } else if (/^\u00A0|\u00A0$/.test(key)) {
      this.note(node, "there is a non-breaking space beside this key. Type an ordinary one in its place");
    } else if (value === null) {
      const advice = key.includes(":")
        ? "Put a space after the colon"
        : "Inside { } a comma ends a value, so put quotes around text and [ ] around a list";
      this.note(node, `"${key}" has no value. ${advice}`);
    } else return key;
    return undefined;
  }

  private count(node: ParsedNode, size: number, depth: number): void {
    this.size += size;
    this.deepest = Math.max(this.deepest, depth);
    if (depth > MOST_DEPTH) throw this.refusal(node, TOO_DEEP);
    if (this.size > MOST_VALUES) {
      throw this.refusal(node, `with its aliases written out, this is past the limit of ${MOST_VALUES} values`);
    }
  }

  private note(node: ParsedNode, message: string): void {
    this.mistakes.push({ ...this.at(startOf(node)), path: [], message });
  }

  private refusal(node: ParsedNode, message: string): InputError {
    return InputError.at(this.at(startOf(node)), message);
  }
}

/** The `a: b` in `[a: b]` is a mapping with no range of its own. */
function startOf(node: ParsedNode): number {
  return node.range?.[0] ?? (node as YAMLMap.Parsed).items[0].key.range[0];
}

/** To YAML, `{rate: 1,000/s}` is a rate of 1 and a key `000/s` with no value. Nobody means that. */
function withNumbersRejoined(pairs: readonly ParsedPair[]): ParsedPair[] {
  const kept: ParsedPair[] = [];
  for (const pair of pairs) {
    const [head, tail] = [kept.at(-1)?.value, pair.key];
    const split = pair.value === null && isScalar(head) && isScalar(tail) && head.range[1] + 1 === tail.range[0];
    if (split && head.type === "PLAIN" && /\d/.test(head.source.slice(-1)) && /^\d/.test(tail.source)) {
      head.value = head.source = `${head.source},${tail.source}`;
      head.range[1] = tail.range[1];
    } else kept.push(pair);
  }
  return kept;
}
