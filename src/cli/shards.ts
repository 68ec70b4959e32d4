import { InputError } from "../input/error.js";
import type { Shard } from "../study/shard/shard.js";
import { writeStdout } from "./files.js";
import type { Session } from "./session.js";

const OF_A_WHOLE = ["html", "csv", "junit", "markdown", "baseline", "tolerance", "saveBaseline"];

/** Throws an InputError if one of these options was given. */
export function refuseOptions(options: object, keys: readonly string[], reason: string): void {
  const given = keys.find((key) => key in options);
  if (given) throw InputError.at(`--${given.replace(/[A-Z]/, (capital) => `-${capital.toLowerCase()}`)}`, reason);
}

/** A shard is always JSON, since it is no result until it is merged. */
export async function printShard(options: object, session: Session, run: () => Promise<Shard>): Promise<void> {
  refuseOptions(options, OF_A_WHOLE, "it needs the whole result, so give it to merge and not to a shard");
  const shard = await run();
  session.clearProgress();
  writeStdout(`${JSON.stringify(shard)}\n`);
}
