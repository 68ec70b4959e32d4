import { nearestName } from "../../fields/suggest.js";
import { InputError, type Location } from "../../input/error.js";

export const MOST_SAMPLES = 2_000_000;
export const TOO_MANY_SAMPLES = `this is past the limit of ${MOST_SAMPLES} samples. Export a wider step or a shorter range`;

/** What a traffic file holds, in the order written. */
export interface Samples {
  /** From any origin. */
  readonly seconds: readonly number[];
  /** NaN where there is no measurement. */
  readonly values: readonly number[];
  /** The heading or name of each column that was read, and the unit in its cells, which may say what a value is. */
  readonly labels: readonly string[];
  /** What had to be assumed. */
  readonly assumptions: readonly string[];
  locate(index: number): Location;
}

/** A column of a CSV file or a series of a query. */
export interface Column {
  readonly name: string;
  /** Shorter names, which may fit several columns. */
  readonly aliases: readonly string[];
}

export function quoted(text: string): string {
  return `"${text.length > 80 ? `${text.slice(0, 80)}...` : text}"`;
}

function listed(columns: readonly Column[]): string {
  const names = columns.slice(0, 12).map(({ name }) => quoted(name));
  return `${names.join(", ")}${columns.length > names.length ? ", ..." : ""}`;
}

export function findColumn<Each extends Column>(columns: readonly Each[], wanted: string, where: Location): Each {
  const key = wanted.trim().toLowerCase();
  const named = columns.filter(({ name }) => name.toLowerCase() === key);
  const found =
    named.length > 0 ? named : columns.filter(({ aliases }) => aliases.some((a) => a.toLowerCase() === key));
  if (found.length === 1) return found[0];
  if (found.length > 1) {
    const advice = `Give its position instead, from 1 for the first`;
    throw InputError.at(where, `${quoted(wanted)} fits ${found.length} columns: ${listed(found)}. ${advice}`);
  }
  const nearest = nearestName(
    wanted,
    columns.map(({ name }) => name),
  );
  const advice = nearest ? `Did you mean ${quoted(nearest)}?` : `There are ${listed(columns)}`;
  throw InputError.at(where, `there is no column ${quoted(wanted)}. ${advice}`);
}

/** The columns to add up. With several to choose from, `wanted` has to say. */
export function chooseColumns<Each extends Column>(
  columns: readonly Each[],
  wanted: readonly string[] | undefined,
  where: Location,
): Each[] {
  if (wanted?.length === 1 && wanted[0] === "*") return [...columns];
  if (wanted) return [...new Set(wanted.map((name) => findColumn(columns, name, where)))];
  if (columns.length === 1) return [...columns];
  const advice = 'Name one with column: NAME in the scenario, or add them all up with column: "*"';
  throw InputError.at(where, `${columns.length} columns could be the traffic: ${listed(columns)}. ${advice}`);
}

/** A sum in which NaN stands for nothing measured. */
export function addMeasured(total: number, value: number): number {
  return Number.isNaN(total) ? value : Number.isNaN(value) ? total : total + value;
}
