import { InputError } from "../../input/error.js";

/** The `index`th of `count`, from 1. */
export interface ShardPlace {
  readonly index: number;
  readonly count: number;
}

export const WHOLE: ShardPlace = { index: 1, count: 1 };
const MOST_SHARDS = 10_000;

/** Reads `K/N`. */
export function parseShard(text: string): ShardPlace {
  const [index, count] = (/^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text) ?? []).slice(1).map(Number);
  if (count > MOST_SHARDS)
    throw InputError.at(`--shard ${text}`, `${count} shards are past the limit of ${MOST_SHARDS}`);
  if (index >= 1 && index <= count) return { index, count };
  throw InputError.at(`--shard ${text}`, "write K/N, such as 2/4, with K from 1 to N");
}

/** The numbers of a shard's runs. They are dealt out in turn, so that each shard gets its share of the dear ones. */
export function runsOfShard(total: number, { index, count }: ShardPlace): number[] {
  return Array.from({ length: Math.ceil((total - index + 1) / count) }, (_, turn) => turn * count + index - 1);
}
