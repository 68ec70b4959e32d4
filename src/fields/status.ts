import { converted, type Field, list, looseSpelling, scalar } from "./structure.js";
import { suggest } from "./suggest.js";
import { UnitError } from "./units.js";

/** How an attempt ended: an HTTP status, or one of the small numbers below. */
export type Status = number;

export const OK: Status = 200;
export const TIMEOUT: Status = 1;
export const CONNECTION_FAILURE: Status = 2;
/** Not sent: one of the caller's own defences said no. */
export const REFUSED: Status = 3;
/** The caller no longer wanted the answer. */
export const CANCELLED: Status = 4;

const NAMED: Readonly<Record<string, Status>> = { timeout: TIMEOUT, connection: CONNECTION_FAILURE, refused: REFUSED };
const CLASSES = ["4xx", "5xx", ...Object.keys(NAMED)];
const HTTP_ERROR = /^[45]\d\d$/;
const HTTP_ERROR_SCHEMA = { type: "integer", minimum: 400, maximum: 599 };

export function statusName(status: Status): string {
  if (status === CANCELLED) return "cancelled";
  return Object.keys(NAMED).find((name) => NAMED[name] === status) ?? String(status);
}

/** Whether the request itself is at fault, so that sending it again cannot help. */
export function isPermanent(status: Status): boolean {
  return status >= 400 && status < 500 && ![408, 409, 425, 429].includes(status);
}

function errorWord(input: unknown, words: readonly string[]): string {
  const word = looseSpelling(input).replace("connectionfailure", "connection");
  if (HTTP_ERROR.test(word) || words.includes(word)) return word;
  const advice = /^\d+$/.test(word) ? "An error status is from 400 to 599." : suggest(word, words);
  throw new UnitError(`unknown status "${input}". ${advice}`);
}

/** What a server can answer in place of success; a UnitError if `input` is not such a thing. */
export function parseErrorStatus(input: unknown): Status {
  const word = errorWord(input, ["connection"]);
  return NAMED[word] ?? Number(word);
}

export const errorStatus: Field<Status> = scalar(
  { anyOf: [HTTP_ERROR_SCHEMA, { const: "connection" }] },
  "a status such as 503",
  parseErrorStatus,
);

/** Codes and classes, such as `[5xx, 429, timeout]` or `"5xx, 429"`. */
export const statusList: Field<string[]> = converted(
  list(
    scalar({ anyOf: [HTTP_ERROR_SCHEMA, { enum: CLASSES }] }, "a status or a class of them", (input) =>
      String(input)
        .split(",")
        .map((word) => errorWord(word, CLASSES)),
    ),
  ),
  (groups) => groups.flat(),
);

export const TRANSIENT_FAILURES = ["5xx", 429, "timeout", "connection"];

const usualTable = newStatusTable(TRANSIENT_FAILURES.map(String));

/** Indexed by status: 1 where the list includes it. The usual list has one table, which so stays in the cache. */
export function statusTable(words: readonly string[]): Uint8Array {
  return words.join() === TRANSIENT_FAILURES.join() ? usualTable : newStatusTable(words);
}

function newStatusTable(words: readonly string[]): Uint8Array {
  const table = new Uint8Array(600);
  for (const word of words) {
    if (word.endsWith("xx")) table.fill(1, Number(word[0]) * 100, Number(word[0]) * 100 + 100);
    else table[NAMED[word] ?? Number(word)] = 1;
  }
  return table;
}
