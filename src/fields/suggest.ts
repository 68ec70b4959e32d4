import { distance } from "fastest-levenshtein";

/** The known name that `typed` most likely meant, if one is near enough. */
export function nearestName(typed: string, known: readonly string[]): string | undefined {
  let best: string | undefined;
  let bestDistance = Math.max(2, Math.floor(typed.length / 4)) + 1;
  for (const name of known) {
    if (Math.abs(name.length - typed.length) >= bestDistance) continue;
    const edits = distance(typed.toLowerCase(), name.toLowerCase());
    if (edits < bestDistance) [best, bestDistance] = [name, edits];
  }
  return best;
}

/** A sentence for the end of an "unknown name" message: the nearest name, or else the choices. */
export function suggest(typed: string, known: readonly string[]): string {
  const nearest = nearestName(typed, known);
  if (nearest !== undefined) return `Did you mean "${nearest}"?`;
  if (known.length === 0) return "There are none.";
  const shown = known.slice(0, 24).join(", ");
  return `Choose from: ${shown}${known.length > 24 ? ", ..." : "."}`;
}
