import { Document, visit } from "yaml";
import { isMapping } from "../../fields/structure.js";
import type { LoadedScenario } from "../../scenario/load.js";
import { readSettings } from "../../scenario/overrides.js";

/** A name that the scenario does not use yet. */
export function freeVariantName({ variantNames }: LoadedScenario): string {
  let name = "tuned";
  for (let number = 2; variantNames.includes(name); number++) name = `tuned-${number}`;
  return name;
}

/** Variants do not stack, so this one repeats the variant and the settings that it was found under. */
export function variantYaml(
  loaded: LoadedScenario,
  name: string,
  overrides: Readonly<Record<string, unknown>>,
): string {
  const under =
    loaded.variant === undefined ? {} : (loaded.written.variants as Record<string, unknown>)[loaded.variant];
  const entries = [
    ...Object.entries(isMapping(under) ? under : {}),
    ...readSettings(loaded.overrides, []).map(({ path, value }) => [path, value] as const),
    ...Object.entries(overrides),
  ];
  // A path that is set twice takes effect where it is set last.
  const body = new Map(entries.filter(([path], index) => entries.findLastIndex(([last]) => last === path) === index));
  const document = new Document({ [name]: body }, { aliasDuplicateObjects: false });
  visit(document, {
    Collection(_, node, ancestors) {
      node.flow = ancestors.length > 3;
    },
  });
  return document.toString({ lineWidth: 0 });
}
