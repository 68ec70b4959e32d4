import alea from "seedrandom/lib/alea.js";
import type { Path } from "./problem.js";

/** Draws uniformly from [0, 1). */
export type Random = () => number;

/** The stream for one source of chance. It depends on the seed and the name alone, so no source disturbs another. */
export function randomStream(seed: number, name: Path): Random {
  return alea(`${seed}/${name.join(".")}`);
}

export function standardNormal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

export function standardExponential(random: Random): number {
  return -Math.log(1 - random());
}

/** A well-mixed 32-bit number from two others, for a choice that must come out the same each time it is made. */
export function mix(first: number, second: number): number {
  let bits = Math.imul(first ^ (first >>> 16), 0x21f0aaad) + second;
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  bits = Math.imul(bits ^ (bits >>> 15), 0x21f0aaad);
  return bits ^ (bits >>> 16);
}
