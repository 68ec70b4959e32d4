import { UnitError } from "../../fields/units.js";
import { InputError } from "../../input/error.js";
import { parseYamlDocuments } from "../../input/yaml.js";
import type { LoadedScenario } from "../../scenario/load.js";
import { readAt } from "../../scenario/overrides.js";
import { asQuantity, commonUnit, type Quantity, settingOf } from "../quantity.js";
import { takesWholeNumbers, writeValue } from "../setting.js";
import { expandRange } from "./range.js";
import type { Axis } from "./result.js";

/** `PATH=VALUES` strings, as `--vary` takes them, or a map from a path to its values or to such a text. */
export type Variations = readonly string[] | Readonly<Record<string, string | readonly unknown[]>>;

export interface PlannedAxis {
  readonly axis: Axis;
  /** What the path is set to, for each of the axis's values. */
  readonly settings: readonly unknown[];
}

export function readAxes(loaded: LoadedScenario, vary: Variations): PlannedAxis[] {
  const entries: [string, string | readonly unknown[]][] = Array.isArray(vary) ? vary.map(split) : Object.entries(vary);
  return entries.map(([path, values]) => {
    const argument = `--vary ${path}=${writeValue(values)}`;
    loaded.matchPaths(path, argument);
    return readAt(argument, () => readAxis(loaded, path, typeof values === "string" ? itemsOf(values) : values));
  });
}

function split(text: string): [string, string] {
  const equals = text.indexOf("=");
  if (equals > 0) return [text.slice(0, equals).trim(), text.slice(equals + 1)];
  throw InputError.at(`--vary ${text}`, "write PATH=VALUES, such as services.db.workers=4,8,16 or =4..64");
}

function itemsOf(text: string): unknown[] {
  const [grouped] = /(?<![\d.])\d{1,3},0\d\d(?!\d)/.exec(text) ?? [];
  if (grouped) throw new UnitError(`commas divide the values here, so write ${grouped} as ${grouped.replace(",", "")}`);
  try {
    const items = parseYamlDocuments(`[${text}]`, "")[0].value as unknown[];
    // One value is no sweep, so brackets around everything are the list's own.
    return items.length === 1 && Array.isArray(items[0]) ? items[0] : items;
  } catch (error) {
    throw error instanceof InputError ? new UnitError(error.problems[0].message) : error;
  }
}

function readAxis(loaded: LoadedScenario, path: string, items: readonly unknown[]): PlannedAxis {
  if (items.length === 0) throw new UnitError("there are no values. Give a list such as 1,2,4 or a range such as 1..8");
  let logarithmic = false;
  const settings = items.flatMap((item) => {
    const isWhole = (from: number, to: number): boolean => takesWholeNumbers(loaded, path, from, to);
    const range = typeof item === "string" ? expandRange(item, isWhole) : undefined;
    logarithmic ||= items.length === 1 && range?.logarithmic === true;
    return range ? range.values.map(settingOf) : [item];
  });
  const distinct = new Map(settings.map((setting) => [writeValue(setting), setting]));
  const values = [...distinct.keys()];
  return { axis: { path, values, ...amountsOf(values), logarithmic }, settings: [...distinct.values()] };
}

function amountsOf(values: readonly string[]): Pick<Axis, "unit" | "amounts"> {
  const quantities = values.map(asQuantity);
  const unit = quantities.includes(undefined) ? undefined : commonUnit(quantities as Quantity[]);
  return unit ? { unit, amounts: (quantities as Quantity[]).map(({ value }) => value) } : { unit: null, amounts: null };
}
