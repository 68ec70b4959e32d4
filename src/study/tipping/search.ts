import { toDigits } from "../quantity.js";
import { spread } from "../sweep/range.js";
import type { Prober } from "./prober.js";
import type { Probe } from "./result.js";

/** Values tried across a range whose ends agree, in case it holds an island. */
const SCAN_VALUES = 9;
/** Past this ratio of its ends, a stretch is halved on a logarithmic scale. */
const WIDE = 8;

export interface Search {
  readonly from: number;
  readonly to: number;
  /** The smallest step that the setting can take: 1 for whole numbers. */
  readonly grain: number;
  /** How near, as a share of their size, two values must be for the search to stop between them. */
  readonly precision: number;
  readonly today: number | undefined;
}

/** Neighbours among the sure probes that disagree, the lower first. */
export type Crossing = readonly [Probe, Probe];

export function crossingsOf(probes: readonly Probe[], { from, to }: Search): Crossing[] {
  const sure = probes.filter(({ side, value }) => side !== "unsure" && value >= from && value <= to);
  return sure
    .slice(1)
    .flatMap((probe, index): Crossing[] => (probe.side === sure[index].side ? [] : [[sure[index], probe]]));
}

function onGrain(value: number, grain: number): number {
  return toDigits(Math.round(value / grain) * grain);
}

/** A round value near the middle; none if the two are near enough. */
function between(low: number, high: number, { to, grain, precision }: Search): number[] {
  // An edge at zero is never near in proportion.
  if (high - low <= precision * (low === 0 ? to * precision : low)) return [];
  const middle = low > 0 && high / low > WIDE ? Math.sqrt(low * high) : (low + high) / 2;
  for (let digits = 2; digits <= 12; digits++) {
    const value = onGrain(toDigits(middle, digits), grain);
    const fair = Math.abs(toDigits(middle, digits) - middle) <= Math.min(middle - low, high - middle) / 4;
    if (fair && value > low && value < high) return [value];
  }
  return [];
}

/** Narrows the crossing that is nearest to today's value; undefined if the range holds none. */
export async function findCrossing(prober: Prober, search: Search): Promise<Crossing | undefined> {
  const { from, to, grain, today = from } = search;
  await prober.probe([...new Set([from, to, today])]);
  let scanned = false;
  for (;;) {
    const { probes } = prober;
    const distance = ([low, high]: Crossing): number => Math.max(low.value - today, today - high.value);
    const [crossing] = crossingsOf(probes, search).sort((a, b) => distance(a) - distance(b));
    if (!crossing && !scanned) {
      const values = spread(from, to, SCAN_VALUES, from > 0 && to / from > WIDE).slice(1, -1);
      await prober.probe([...new Set(values.map((value) => onGrain(value, grain)))]);
      scanned = true;
      continue;
    }
    const ends = crossing?.map(({ value }) => value) ?? [from, to];
    // Between its sure ends lie only unsure probes, so there is a gap to close at either end.
    const inside = probes.map(({ value }) => value).filter((value) => value >= ends[0] && value <= ends[1]);
    const next = crossing
      ? [...between(ends[0], inside[1], search), ...between(inside.at(-2) as number, ends[1], search)]
      : [];
    if (next.length > 0) await prober.probe([...new Set(next)]);
    else if (await stands(prober, ends)) return crossing && [prober.probeAt(ends[0]), prober.probeAt(ends[1])];
  }
}

async function stands(prober: Prober, values: readonly number[]): Promise<boolean> {
  for (const value of values) {
    if (prober.probeAt(value).side !== "unsure" && !(await prober.confirm(value))) return false;
  }
  return true;
}
