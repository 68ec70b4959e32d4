import { InputError } from "../../input/error.js";
import { type Stamp, stamp } from "../../run/result.js";
import { fingerprint } from "../fingerprint.js";
import { readStored } from "../stored.js";
import type { ShardPlace } from "./place.js";

/** One machine's part of a sweep or a check. Only `merge` is meant to read what is in it. */
export interface Shard<Outline = unknown, Entry = unknown> extends Stamp<"shard"> {
  readonly command: "sweep" | "check";
  readonly shard: ShardPlace;
  /** The same for all shards of one piece of work, and for no others. */
  readonly work: string;
  readonly checksum: string;
  readonly outline: Outline;
  readonly runs: readonly Entry[];
}

type Contents<Outline, Entry> = Omit<Shard<Outline, Entry>, keyof Stamp<"shard"> | "checksum">;

function checksumOf({ command, shard, work, outline, runs }: Contents<unknown, unknown>): string {
  return fingerprint([command, shard, work, outline], runs);
}

export function sealShard<Outline, Entry>(contents: Contents<Outline, Entry>): Shard<Outline, Entry> {
  return { ...stamp("shard"), checksum: checksumOf(contents), ...contents };
}

/** Throws an InputError unless the file is a shard, exactly as it was made. */
export function readShard(file: string): Shard {
  const shard = readStored(file, "shard", "One is what sweep or check prints with --shard K/N") as Shard;
  if (Array.isArray(shard.runs) && checksumOf(shard) === shard.checksum) return shard;
  throw InputError.at(file, "this shard was changed after it was made. Run it again");
}

function mismatch(shard: Shard, first: Shard): string | undefined {
  if (shard.command !== first.command) return `it is of a ${shard.command}, not a ${first.command}`;
  if (shard.release !== first.release) return `release ${shard.release} made it, not ${first.release}`;
  if (shard.shard.count !== first.shard.count) return `it is one of ${shard.shard.count}, not of ${first.shard.count}`;
  return shard.work === first.work ? undefined : "its scenario, options, seeds or plug-ins differ";
}

/** The runs of all the shards in their first order. Throws an InputError unless they make exactly one whole. */
export function joinShards(shards: readonly Shard[], names: readonly string[]): { first: Shard; runs: unknown[] } {
  if (shards.length === 0) throw InputError.at("merge", "there is no shard to merge");
  const { count } = shards[0].shard;
  const ordered: (Shard | undefined)[] = Array(count).fill(undefined);
  for (const [at, shard] of shards.entries()) {
    const cause = mismatch(shard, shards[0]);
    if (cause) throw InputError.at(names[at], `it does not belong with ${names[0]}: ${cause}`);
    const { index } = shard.shard;
    const earlier = ordered[index - 1];
    if (earlier)
      throw InputError.at(
        names[at],
        `shard ${index}/${count} is repeated: ${names[shards.indexOf(earlier)]} is that shard too`,
      );
    ordered[index - 1] = shard;
  }
  const missing = ordered.flatMap((shard, at) => (shard ? [] : `${at + 1}/${count}`));
  if (missing.length > 0) {
    const some = `${missing.slice(0, 10).join(", ")}${missing.length > 10 ? ` and ${missing.length - 10} more` : ""}`;
    throw InputError.at("merge", missing.length === 1 ? `shard ${some} is missing` : `shards ${some} are missing`);
  }
  const runs: unknown[] = [];
  for (let turn = 0; turn < (ordered[0] as Shard).runs.length; turn++) {
    for (const shard of ordered as Shard[]) if (turn < shard.runs.length) runs.push(shard.runs[turn]);
  }
  return { first: ordered[0] as Shard, runs };
}
