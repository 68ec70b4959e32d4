import alea from "seedrandom/lib/alea.js";
import type { Path } from "./problem.js";

/** Draws uniformly from [0, 1). */
export type Random = () => number;

/** The stream for one source of chance. It depends on the seed and the name alone, so no source disturbs another. */
export function randomStream(seed: number, name: Path): Random {
  return alea(`${seed}/${name.join(".")}`);
}

/** Marsaglia's polar method, which gives two draws for one logarithm. The batch's length is even. */
export function fillStandardNormal(batch: Float64Array, random: Random): void {
  for (let i = 0; i < batch.length; ) {
    const x = 2 * random() - 1;
    const y = 2 * random() - 1;
    const square = x * x + y * y;
    if (square >= 1 || square === 0) continue;
    const scale = Math.sqrt((-2 * Math.log(square)) / square);
    batch[i++] = x * scale;
    batch[i++] = y * scale;
  }
}

/** A well-mixed 32-bit number from two others, for a choice that must come out the same each time it is made. */
export function mix(first: number, second: number): number {
  let bits = Math.imul(first ^ (first >>> 16), 0x21f0aaad) + second;
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  bits = Math.imul(bits ^ (bits >>> 15), 0x21f0aaad);
  return bits ^ (bits >>> 16);
}
