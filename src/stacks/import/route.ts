import { looseSpelling } from "../../fields/structure.js";
import { formatLocation, type Location } from "../../input/error.js";
import type { Written } from "../overlay.js";
import type { Setting } from "./setting.js";

/** Something that the policy alone does not tell. */
export interface ImportNote {
  readonly kind: "not modelled" | "assumed" | "warning";
  /** The field, as the file spells it, with its value if that is short. */
  readonly field: string;
  readonly message: string;
  readonly at: Location;
}

/** One route, method or instance of a config file, as the policy of a call. */
export interface ImportedRoute {
  readonly system: string;
  /** What selects it, in `--route` and `policyFrom`. */
  readonly name: string;
  /** Goes before the name where two routes would share one. */
  readonly namespace?: string;
  /** The service that it calls. */
  readonly target: string;
  readonly policy: Written;
  readonly notes: readonly ImportNote[];
  readonly at: Location;
}

/** Picks out its own documents among those of all the files, since a route and its limits often stand apart. */
export type Importer = (documents: readonly Setting[]) => ImportedRoute[];

export const RETRY_RELATED = /retr(?:y|ies|iable)|timeout|hedg|circuit|outlier/i;
const LONGEST_VALUE = 80;

export function describeNote({ field, message, at: { file, line } }: ImportNote): string {
  return `${field} (${formatLocation({ file, line })})${message && `: ${message}`}`;
}

/** Collects the notes of one route. */
export class Notes {
  readonly all: ImportNote[] = [];

  add(kind: ImportNote["kind"], setting: Setting, message: string): void {
    const { value } = setting;
    const shown = setting.present && typeof value !== "object" && String(value).length <= LONGEST_VALUE;
    const key = typeof setting.path.at(-1) === "number" ? setting.path.slice(-2).join(".") : setting.key;
    this.all.push({ kind, field: shown ? `${key}: ${value}` : key, message, at: setting.location });
  }

  /** Says nothing if the file does not set it. */
  notModelled(setting: Setting, why = ""): void {
    if (setting.present) this.add("not modelled", setting, why);
  }

  /** Names each key of a block that was not read, so that one from a later release is never dropped in silence. */
  leftovers(block: Setting, harmless: readonly string[] = []): void {
    const skipped = harmless.map(looseSpelling);
    for (const child of block.unread) if (!skipped.includes(looseSpelling(child.key))) this.notModelled(child);
  }

  /** The same, for a block that is mostly about other things. */
  relatedLeftovers(block: Setting): void {
    for (const child of block.unread) if (RETRY_RELATED.test(child.key)) this.notModelled(child);
  }
}

/** A resource with one route lends it its own name; with more, each adds its name or its number from 1. */
export function routeName(owner: string, own: string | undefined, index: number, count: number): string {
  return own === undefined && count === 1 ? owner : `${owner}/${own ?? index + 1}`;
}

/** Of several weighted destinations, the one that gets the most traffic. */
export function heaviest(list: Setting, weightOf: (item: Setting) => number, notes: Notes): Setting | undefined {
  const used = list.items().toSorted((a, b) => weightOf(b) - weightOf(a));
  if (used.length > 1 && weightOf(used[1]) > 0) {
    notes.notModelled(list, "the split between destinations; all traffic goes to the heaviest");
  }
  return used[0];
}
