import { isMapping } from "../fields/structure.js";
import { InputError } from "../input/error.js";
import { requireFewJsonValues } from "../input/json-size.js";
import { MEGABYTE, readTextFile } from "../input/text-file.js";
import { RESULT_FORMAT_VERSION, type Stamp } from "../run/result.js";

const MOST_BYTES = 256 * MEGABYTE;
const MOST_VALUES = 20_000_000;

/** Opens a file that this release or an earlier one wrote. `madeBy` says how such a file comes about. */
export function readStored<Kind extends string>(file: string, kind: Kind, madeBy: string): Stamp<Kind> {
  const text = readTextFile(file, MOST_BYTES);
  requireFewJsonValues(text, file, MOST_VALUES);
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (error) {
    const cause = text.trim() === "" ? "it is empty" : `it is not whole JSON (${(error as Error).message})`;
    throw InputError.at(file, `this is not a ${kind}: ${cause}. ${madeBy}`);
  }
  if (!isMapping(data) || data.format !== `retrystorm/${kind}` || typeof data.release !== "string") {
    throw InputError.at(file, `this is not a ${kind}. ${madeBy}`);
  }
  if (data.formatVersion !== RESULT_FORMAT_VERSION) {
    const message = `release ${data.release} wrote it in format ${data.formatVersion}, and this one reads format ${RESULT_FORMAT_VERSION}. Upgrade retrystorm`;
    throw InputError.at(file, message);
  }
  return data as unknown as Stamp<Kind>;
}
