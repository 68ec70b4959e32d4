// How Spring Boot reads application.yml: dotted or nested keys, profiles, placeholders and durations.
import { dirname } from "node:path";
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
// The bracket closes the name of a file inside a ConfigMap.
const MAIN_FILE = /\bapplication\.ya?ml\)?$/;
const PROFILE_FILE = /\bapplication-([\w-]+)\.ya?ml\)?$/;
const MOST_PROFILES = 100;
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

/** Where several folders each have an application.yml, each folder is an application. */
export function applicationsAmong(documents: readonly Setting[]): (readonly Setting[])[] {
  const folderOf = ({ location }: Setting): string => dirname(location.file);
  const mainFolders = new Set(documents.filter(({ location }) => MAIN_FILE.test(location.file)).map(folderOf));
  if (mainFolders.size < 2) return [documents];
  return [...new Set(documents.map(folderOf))].map((folder) => documents.filter((each) => folderOf(each) === folder));
}

/**
 * The properties with no profile active, under "", and then with each profile. A profile's own file outranks the main
 * one, and otherwise the later wins. A lone application-NAME.yml is active, since the user chose to name it.
 */
export function propertiesByProfile(documents: readonly Setting[]): Map<string, Properties> {
  const layers = documents.map((document) => {
    const own = new Map<string, Property>();
    flatten(document, [], own);
    const fileProfile = PROFILE_FILE.exec(document.location.file)?.[1];
    const activation = own.get("spring.config.activate.onprofile") ?? own.get("spring.profiles");
    return { own, fileProfile, profiles: activation?.setting.words() ?? (fileProfile ? [fileProfile] : []) };
  });
  layers.sort((a, b) => Number(a.fileProfile !== undefined) - Number(b.fileProfile !== undefined));
  const fileProfiles = new Set(layers.flatMap(({ fileProfile }) => fileProfile ?? []));
  const alwaysActive = fileProfiles.size === 1 ? [...fileProfiles] : [];
  const names = new Set(["", ...layers.flatMap(({ profiles }) => profiles)]);
  if (names.size > MOST_PROFILES) documents[0].fail(`there are more profiles than the limit of ${MOST_PROFILES}`);
  return new Map(
    [...names].map((name) => {
      const active = layers.filter(
        ({ profiles }) =>
          profiles.length === 0 || profiles.some((each) => each === name || alwaysActive.includes(each)),
      );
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
