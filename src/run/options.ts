import { type Field, readField } from "../fields/structure.js";
import { count } from "../fields/values.js";
import { InputError } from "../input/error.js";
import { MOST_THREADS } from "./pace.js";

export const jobsField: Field<number> = count(1, MOST_THREADS);

/** Reads an option as a scenario's key would be read. Throws an InputError that blames `name`. */
export function readOption<Value>(name: string, field: Field<Value>, given: unknown): Value | undefined {
  if (given === undefined) return undefined;
  const { value, problems } = readField(field, given);
  if (problems.length > 0) throw new InputError(problems.map((problem) => ({ ...problem, file: name })));
  return value;
}
