import {
  accessSync,
  closeSync,
  constants,
  fstatSync,
  openSync,
  readFileSync,
  realpathSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { InputError } from "../input/error.js";

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "its folder does not exist",
  ENOTDIR: "its folder does not exist",
  EEXIST: "it exists already, and will not be overwritten",
  EACCES: "there is no permission",
  EPERM: "there is no permission",
  EROFS: "the disk is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "it would pass the limit on a file's size",
};

/** Turns what the system says against writing a file into the user's error. */
function writing<Value>(file: string, write: () => Value): Value {
  try {
    return write();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    throw InputError.at(file, `cannot write this file: ${CAUSES[code] ?? message}`);
  }
}

function sameFile(one: Stats, other: Stats | undefined): boolean {
  return one.dev === other?.dev && one.ino === other.ino;
}

/** A forgotten file name, as in `compare --html a.yaml b.yaml`, must not cost anyone a scenario. */
function looksLikeScenario(file: string): boolean {
  if (/\.ya?ml$/i.test(file)) return true;
  const text = /\.json$/i.test(file) ? readFileSync(file, "utf8") : "";
  return /"duration"\s*:/.test(text) && !/"formatVersion"\s*:/.test(text);
}

/** Throws an InputError unless the file can be written without harm to any of `inputs`. */
export function requireWritable(file: string, inputs: readonly string[] = []): void {
  if (file === "" || /[\\/]$/.test(file)) throw InputError.at(`"${file}"`, "this is not a file name");
  writing(file, () => {
    const existing = statSync(file, { throwIfNoEntry: false });
    if (existing) {
      if (!existing.isFile()) {
        throw InputError.at(
          file,
          `cannot write this file: it is a ${existing.isDirectory() ? "folder" : "device or pipe"}`,
        );
      }
      if (inputs.some((input) => sameFile(existing, statSync(input, { throwIfNoEntry: false })))) {
        throw InputError.at(file, "this file is an input, and will not be overwritten. Choose another name");
      }
      if (looksLikeScenario(file)) {
        throw InputError.at(file, "this file may be a scenario, and will not be overwritten. Choose another name");
      }
      accessSync(file, constants.W_OK);
    }
    accessSync(dirname(existing ? realpathSync(file) : file), constants.W_OK | constants.X_OK);
  });
}

/** Writes a file whole, or leaves what was there. Throws InputError. */
export async function writeWhole(file: string, text: string): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  // The library takes a short write, as on a disk that fills up, for success. writeFileSync does not.
  const tmpfileCreated = (temporary: string): void => writeFileSync(temporary, text);
  writing(file, () => writeFileAtomic.sync(file, "", { tmpfileCreated }));
}

/** Like `writeWhole`, but only if nothing has the name. */
export async function writeNew(file: string, text: string): Promise<void> {
  writing(file, () => closeSync(openSync(file, "wx")));
  await writeWhole(file, text).catch((error) => {
    rmSync(file);
    throw error;
  });
}

/** Node's stream, too, ignores a short write when stdout is a file. Throws InputError. */
export function writeStdout(text: string): void {
  if (fstatSync(1).isFile()) writing("stdout", () => writeFileSync(1, text));
  else process.stdout.write(text);
}
