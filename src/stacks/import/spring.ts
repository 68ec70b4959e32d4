// How Spring Boot reads application.yml: dotted or nested keys, profiles, placeholders and durations.
import { type Field, isMapping, looseSpelling, rewritten } from "../../fields/structure.js";
import { duration } from "../../fields/values.js";
import type { Micros } from "../../kernel/time.js";
import type { Setting } from "./setting.js";

export interface Property {
  /** The parts of its whole name, as written. */
  readonly parts: readonly string[];
  readonly setting: Setting;
}

/** By whole name, in loose spelling. */
export type Properties = ReadonlyMap<string, Property>;

const PLACEHOLDER = /\$\{([^${}:]*)(?::([^${}]*))?\}/g;
const MOST_PLACEHOLDER_DEPTH = 8;
const LONGEST_VALUE = 1000;

/** A bare number is milliseconds, and ISO 8601's PT0.5S is allowed. */
export const springDuration: Field<Micros> = rewritten((input) => {
  if (typeof input === "object") return input;
  return /^\d+$/.test(String(input)) ? `${input}ms` : String(input).replace(/^PT?/i, "");
}, duration);

function flatten(setting: Setting, parts: readonly string[], into: Map<string, Property>): void {
  if (!isMapping(setting.value)) into.set(looseSpelling(parts.join(".")), { parts, setting });
  else {
    // An instance may be declared with nothing under it.
    if (setting.children.length === 0) flatten(setting.holding(null), parts, into);
    for (const child of setting.children) {
      // Brackets keep the dots in a name.
      const more = child.key.match(/\[[^[\]]*\]|[^.[\]]+/g) ?? [];
      flatten(child, [...parts, ...more.map((part) => part.replace(/^\[|\]$/g, ""))], into);
    }
  }
}

/** The properties with no profile active, under "", and with each profile that has a document. Later ones win. */
export function propertiesByProfile(documents: readonly Setting[]): Map<string, Properties> {
  const layers = documents.map((document) => {
    const own = new Map<string, Property>();
    flatten(document, [], own);
    const activation = own.get("spring.config.activate.onprofile") ?? own.get("spring.profiles");
    return { own, profiles: activation?.setting.words() ?? [] };
  });
  const names = new Set(["", ...layers.flatMap(({ profiles }) => profiles)]);
  return new Map(
    [...names].map((name) => {
      const active = layers.filter(({ profiles }) => profiles.length === 0 || profiles.includes(name));
      return [name, new Map(active.flatMap(({ own }) => [...own]))];
    }),
  );
}

/** Fills in `${name}` from the same files, or else from the default in `${name:default}`. */
export function resolved(setting: Setting, properties: Properties): Setting {
  let { value } = setting;
  for (let depth = 0; depth < MOST_PLACEHOLDER_DEPTH; depth++) {
    if (typeof value !== "string" || !value.includes("${") || value.length > LONGEST_VALUE) break;
    value = value.replace(PLACEHOLDER, (_, name: string, fallback: string | undefined) => {
      const filled = properties.get(looseSpelling(name))?.setting.value ?? fallback;
      return String(
        filled ?? setting.fail(`${name} is not set in these files. Give it a default, as in \${${name}:3}`),
      );
    });
  }
  return value === setting.value ? setting : setting.holding(value);
}
