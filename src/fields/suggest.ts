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

/** What other tools call our keys. The first pattern that fits, and whose key is allowed there, wins. */
const OTHER_NAMES: readonly (readonly [RegExp, string])[] = [
  [/^(?:replicas|pods|hosts|nodes)$/i, "instances"],
  [/^(?:threads|concurrency|pool_?size)$/i, "workers"],
  [/^(?:max_?)?(?:attempts|tries)$/i, "attempts"],
  [/^circuit_?breaker$/i, "breaker"],
  [/^retry_?budget$/i, "budget"],
  [/^(?:retry_?on|statuses)$/i, "on"],
  [/^(?:service|host)$/i, "target"],
  [/^(?:start|from)$/i, "at"],
  [/^duration$/i, "for"],
];

/** Like `suggest`, for a key of a mapping. */
export function suggestKey(typed: string, known: readonly string[]): string {
  // One letter from p99, but to take a p95 for it would understate the tail.
  if (/^p[\d.]+$/.test(typed) && known.includes("p99")) {
    return known.includes("p90")
      ? `Choose from: ${known.join(", ")}.`
      : "For percentiles other than p50 and p99, use kind: percentiles.";
  }
  const ours = OTHER_NAMES.find(([form, key]) => form.test(typed) && known.includes(key))?.[1];
  return suggest(ours ?? typed, known);
}
