/** A run judges thousands of windows, so one of them must not pass this by luck: e^−10 is 1 in 22,000. */
const LEAST_SURPRISE = 10;

/**
 * Whether `hits` in `trials` are too many to be luck, if each trial hits with `chance`. It is the Chernoff bound, which
 * holds for rare hits too, where "three standard deviations" would be passed by a single one.
 */
export function beyondChance(hits: number, trials: number, chance: number): boolean {
  if (hits <= trials * chance + 1e-9) return false;
  const surprise = (seen: number, expected: number): number => (seen > 0 ? seen * Math.log(seen / expected) : 0);
  return surprise(hits, trials * chance) + surprise(trials - hits, trials * (1 - chance)) > LEAST_SURPRISE;
}
