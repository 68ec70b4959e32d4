import type { PickedAs, Step, Story } from "../../study/trace/story.js";
import { formatSeconds, listOf } from "../format.js";

const ROLES: Record<PickedAs, string> = {
  slowest: "the slowest",
  failed: "the first to fail",
  "most-attempts": "the one with the most attempts",
  unfinished: "the oldest that never ended",
};

/** "Operation: the slowest and the first to fail". */
export function titleOf({ pickedAs, root }: Story): string {
  const isMessage = root.kind === "message";
  const roles = pickedAs.map((role) => (isMessage ? ROLES[role].replace("attempts", "deliveries") : ROLES[role]));
  return `${isMessage ? "Message" : "Operation"}: ${listOf(roles, roles.length)}`;
}

/** "db", or "db #3" for one of several instances. */
export function placeOf({ name, instance }: Step): string {
  return instance === undefined ? name : `${name} #${instance}`;
}

/** Times are whole microseconds, and a difference of two in seconds is not quite. */
export function formatBetween(from: number, until: number): string {
  return formatSeconds(Math.round((until - from) * 1e6) / 1e6);
}

/** "503 after 12 ms". */
export function endingOf({ outcome, from, until }: Step): string {
  if (until === null) return "still under way when the run stopped";
  const words = outcome === "connection" ? "connection failure" : outcome;
  return until === from ? `${words} at once` : `${words} after ${formatBetween(from, until)}`;
}
