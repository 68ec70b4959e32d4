import { toDigits, writeQuantity } from "../../study/quantity.js";
import type { Probe, TippingResult } from "../../study/tipping/result.js";
import { finding, type Verdict } from "../findings/finding.js";
import { formatSeconds, formatShare, listOf, plural } from "../format.js";
import { formatEndings } from "./tally.js";

function isOnRecovery({ goals }: TippingResult): boolean {
  return goals.length === 1 && /^recovered\s*==\s*1$/.test(goals[0]);
}

function formatChance({ interval }: Probe): string {
  return interval.map((share) => `${Math.round(share * 100)}%`).join(" to ");
}

function headlineOf(result: TippingResult, write: (value: number) => string): string {
  const { path, bracket, failsWhen, goals, finding } = result;
  const [holds, fails, stops] = isOnRecovery(result)
    ? ["it recovers", "it does not recover", "It stops recovering"]
    : ["holds", "does not hold", "stops holding"].map((verb) => `${goals.join(" with ")} ${verb}`);
  const range = `${write(result.range[0])} to ${write(result.range[1])}`;
  if (!bracket) {
    if (finding === "unclear") return `No sure tipping point from ${range}: the verdict is in doubt at some values.`;
    return `No tipping point from ${range}: ${finding === "always-holds" ? `${holds} at every value` : `${fails} at any value`} tried.`;
  }
  const [low, high] = bracket.map(write);
  return `${stops} as ${path} ${failsWhen === "higher" ? `rises from ${low} to ${high}` : `falls from ${high} to ${low}`}.`;
}

function todayOf(result: TippingResult, write: (value: number) => string): string | null {
  const { today, headroom, failsWhen } = result;
  if (!today) return null;
  const verb = isOnRecovery(result) ? "it recovers" : "the goal holds";
  const chance = `At ${write(today.value)} ${verb} in ${today.held} of ${plural(today.seeds, "seed")} (a chance of ${formatChance(today)}).`;
  if (!headroom) return chance;
  const share = headroom.share === null ? "" : ` (${formatShare(Math.abs(headroom.share))})`;
  const size = `${write(toDigits(Math.abs(headroom.amount)))}${share}`;
  const [worse, better] = failsWhen === "higher" ? ["rise", "fall"] : ["fall", "rise"];
  if (headroom.amount === 0) return `${chance} There is no headroom: it is the last safe value.`;
  return `${chance} ${headroom.amount > 0 ? `The headroom is a ${worse} of ${size}.` : `There is no headroom: it must ${better} by ${size} to be safe.`}`;
}

/** Where the range holds no edge, today's value may still show that one lies outside it. */
function edgeBeyond({ finding, today, range }: TippingResult, write: (value: number) => string): string | null {
  const opposite = { "always-holds": "fails", "never-holds": "holds", found: null, unclear: null }[finding];
  if (today?.side !== opposite) return null;
  const ends = today.value > range[1] ? [range[1], today.value] : [today.value, range[0]];
  return `There is one between ${ends.map(write).join(" and ")}. Widen the range to find it.`;
}

/** Today's value weighs most, wherever the range lies. */
function toneOf({ finding, today }: TippingResult): Verdict["tone"] {
  if (today?.side === "fails") return "bad";
  if (finding === "unclear") return "unknown";
  if (finding === "never-holds") return today ? "mixed" : "bad";
  return finding === "found" || today?.side === "unsure" ? "mixed" : "good";
}

export function tippingVerdict(result: TippingResult): Verdict {
  const { unit, probes, bracket, notes } = result;
  const write = (value: number): string => writeQuantity({ value, unit });
  const at = (test: (probe: Probe) => boolean): string =>
    listOf(
      probes.filter(test).map(({ value }) => write(value)),
      4,
    );
  const byChance = at(({ side, held }) => side === "unsure" && held > 0);
  const slow = at(({ slowDrains }) => slowDrains > 0);
  const edge = probes.find(({ value, side }) => side === "fails" && bracket?.includes(value));
  const lasting = edge && edge.endings.stuck > 0 && edge.longestRunSeconds > result.scenario.durationSeconds;
  return {
    tone: toneOf(result),
    headline: [headlineOf(result, write), edgeBeyond(result, write)].filter(Boolean).join(" "),
    findings: [
      ...finding("Today", todayOf(result, write)),
      ...finding(
        "Chance",
        byChance && `At ${byChance} it goes either way, depending on the seed.`,
        byChance &&
          result.finding === "unclear" &&
          'Widen the range, or allow for chance in the goal, as in "recovered == 1 in 90% of seeds".',
      ),
      ...finding(
        "Draining",
        slow &&
          `At ${slow} it was still down at the scenario's ${formatSeconds(result.scenario.durationSeconds)}, and recovered in a longer run.`,
      ),
      ...finding(
        "Collapse",
        lasting &&
          `At ${write(edge.value)} ${edge.endings.stuck} of ${plural(edge.seeds, "seed")} were still stuck in runs of up to ${formatSeconds(edge.longestRunSeconds)}.`,
      ),
      ...notes.flatMap((note) => finding("Note", note)),
    ],
  };
}

/** A row for each value that was tried, after the head. */
export function tippingRows(result: TippingResult): string[][] {
  const { unit, probes, today } = result;
  const ofGoal = (cell: string): string[] => (isOnRecovery(result) ? [] : [cell]);
  return [
    ["value", "verdict", ...ofGoal("goal held"), "recovered", "chance", "longest run"],
    ...probes.map((probe) => [
      `${writeQuantity({ value: probe.value, unit })}${probe.value === today?.value ? " (today)" : ""}`,
      probe.side,
      ...ofGoal(`${probe.held}/${probe.seeds}`),
      formatEndings(probe.endings),
      formatChance(probe),
      formatSeconds(probe.longestRunSeconds),
    ]),
  ];
}
