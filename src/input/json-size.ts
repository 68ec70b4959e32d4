import { InputError } from "./error.js";

/**
 * JSON.parse cannot be stopped, and `{},` takes twenty times its size in memory, so a limit on bytes is not enough.
 * Each value follows a bracket or a comma. Throws InputError.
 */
export function requireFewJsonValues(text: string, file: string, most: number): void {
  const marks = /[[{,]/g;
  for (let count = 1; marks.test(text); count++) {
    if (count > most) throw InputError.at(file, `this JSON is past the limit of ${most} values`);
  }
}
