import { closeSync, openSync, readSync } from "node:fs";
import { InputError } from "./error.js";

export const MEGABYTE = 2 ** 20;
export const MOST_TEXT_BYTES = 4 * MEGABYTE;
const CHUNK_BYTES = 2 ** 16;

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file",
  ENOTDIR: "there is no such file",
  EISDIR: "this is a directory, not a file",
  EACCES: "there is no permission to read this file",
  ERR_ENCODING_INVALID_ENCODED_DATA: "this is not UTF-8 text. Save it again with the encoding UTF-8",
};

/** In chunks, since a pipe or a device has no size to check beforehand. */
function readAtMost(file: string, mostBytes: number): Buffer {
  const descriptor = openSync(file, "r");
  try {
    const chunks: Buffer[] = [];
    for (let total = 0; total <= mostBytes; ) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const size = readSync(descriptor, chunk);
      if (size === 0) return Buffer.concat(chunks);
      chunks.push(chunk.subarray(0, size));
      total += size;
    }
    throw InputError.at(file, `this file is larger than the limit of ${mostBytes / MEGABYTE} MB`);
  } finally {
    closeSync(descriptor);
  }
}

/** A UTF-8 file's text, without any byte-order mark. Throws InputError. */
export function readTextFile(file: string, mostBytes = MOST_TEXT_BYTES): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readAtMost(file, mostBytes));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    throw InputError.at(file, CAUSES[code] ?? `this file cannot be read: ${message}`);
  }
}
