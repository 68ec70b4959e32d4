import { isMapping } from "../../fields/structure.js";
import { positiveShare } from "../../fields/values.js";
import { InputError } from "../../input/error.js";
import { SECOND } from "../../kernel/time.js";
import { readOption } from "../../run/options.js";
import { describeScenario, stamp } from "../../run/result.js";
import type { RunnerOptions } from "../../run/runner.js";
import { type SeedOptions, seedsFor } from "../../run/seeds.js";
import type { LoadedScenario } from "../../scenario/load.js";
import { readAt } from "../../scenario/overrides.js";
import { valueAt } from "../../scenario/paths.js";
import { parseEnds, type QuantityUnit, settingOf, toDigits, writeQuantity } from "../quantity.js";
import { Rounds } from "../rounds.js";
import { blaming, takesWholeNumbers } from "../setting.js";
import { hasEndlessFault } from "./longer.js";
import { Prober } from "./prober.js";
import type { Probe, TippingResult } from "./result.js";
import { type Crossing, crossingsOf, findCrossing, type Search } from "./search.js";

const SEEDS_BY_DEFAULT = 20;
const PRECISION_BY_DEFAULT = 0.02;
/** For the progress bar alone. */
const USUAL_RUNS_PER_SEED = 8;
const FINEST_GRAIN = 1e-9;

export interface TippingOptions extends SeedOptions, RunnerOptions {
  /** The path to vary. */
  readonly vary: string;
  /** The ends of the range, as a scenario would have them, such as `100/s`. */
  readonly from: string | number;
  readonly to: string | number;
  /** Lines like those of `expect`, which must all hold; `recovered == 1` if left out. */
  readonly goals?: readonly string[];
  /** The search stops at steps of this share of the value; 2% if left out. */
  readonly precision?: number | string;
}

/** Finds the value of one setting at which the system stops recovering, or a goal stops holding. */
export async function tipping(loaded: LoadedScenario, options: TippingOptions): Promise<TippingResult> {
  const path = options.vary;
  if (path.includes("="))
    throw InputError.at(`--vary ${path}`, "give the path alone, and its range with --from and --to");
  loaded.matchPaths(path, `--vary ${path}`);
  const { from, to, unit } = readAt("--from and --to", () => parseEnds(String(options.from), String(options.to)));
  const load = (value: number): LoadedScenario =>
    blaming("--vary", [path], () => loaded.with({ set: { [path]: settingOf({ value, unit }) } }));
  const [lowest] = [load(from), load(to)];
  const goals = (options.goals?.length ? options.goals : ["recovered == 1"]).map((text) => lowest.goal(text));
  const whole = unit === "number" && takesWholeNumbers(loaded, path, Math.floor(from), Math.ceil(to));
  const search: Search = {
    from,
    to,
    grain: whole && Number.isInteger(from) && Number.isInteger(to) ? 1 : unit === "seconds" ? 1 / SECOND : FINEST_GRAIN,
    precision: readOption("--precision", positiveShare, options.precision) ?? PRECISION_BY_DEFAULT,
    today: todaysValue(loaded, path, unit),
  };

  const seeds = seedsFor(loaded, options, SEEDS_BY_DEFAULT);
  const rounds = new Rounds(options, seeds.length * USUAL_RUNS_PER_SEED);
  const prober = new Prober((value) => (value === search.today ? loaded : load(value)), goals, seeds, rounds);
  const crossing = await findCrossing(prober, search);
  if (search.today !== undefined) await confirmToday(prober, search.today);

  const { probes } = prober;
  const inRange = probes.filter(({ value }) => value >= from && value <= to);
  const today = probes.find(({ value }) => value === search.today) ?? null;
  const write = (value: number): string => writeQuantity({ value, unit });
  return {
    ...stamp("tipping"),
    scenario: describeScenario(loaded),
    path,
    unit,
    range: [from, to],
    goals: goals.map(({ text }) => text),
    neededChance: prober.neededChance,
    finding: crossing ? "found" : findingWithoutCrossing(inRange),
    bracket: crossing ? [crossing[0].value, crossing[1].value] : null,
    failsWhen: crossing ? (crossing[1].side === "fails" ? "higher" : "lower") : null,
    today,
    headroom: crossing && today ? headroomOf(crossing, today) : null,
    probes,
    notes: [...notesOn(prober, search, lowest, write)],
    runs: rounds.runs,
  };
}

/** Today's chance is reported, so it must not rest on runs that proved too short elsewhere. */
async function confirmToday(prober: Prober, today: number): Promise<void> {
  await prober.probe([today]);
  if (prober.probeAt(today).side === "holds") await prober.confirm(today);
}

/** In base units; undefined unless every place that the path names holds the same amount. */
function todaysValue(loaded: LoadedScenario, path: string, unit: QuantityUnit): number | undefined {
  const values = loaded.matchPaths(path).map((place) => {
    const value = valueAt(loaded.scenario, place);
    return isMapping(value) && value.kind === "fixed" ? value.value : value;
  });
  const [first] = values;
  if (typeof first !== "number" || first === Infinity || values.some((value) => value !== first)) return undefined;
  return unit === "seconds" ? first / SECOND : first;
}

function findingWithoutCrossing(probes: readonly Probe[]): TippingResult["finding"] {
  if (probes.every(({ side }) => side === "holds")) return "always-holds";
  return probes.every(({ side }) => side === "fails") ? "never-holds" : "unclear";
}

function headroomOf([low, high]: Crossing, today: Probe): TippingResult["headroom"] {
  const amount = toDigits(high.side === "fails" ? low.value - today.value : today.value - high.value);
  // Another edge lies between this one and today's value, so the distance would mislead.
  if (amount >= 0 ? today.side === "fails" : today.side === "holds") return null;
  return { amount, share: today.value > 0 ? amount / today.value : null };
}

function* notesOn(
  prober: Prober,
  search: Search,
  loaded: LoadedScenario,
  write: (value: number) => string,
): Generator<string> {
  const { probes, cutOff } = prober;
  const where = (test: (probe: Probe) => boolean): string =>
    probes
      .filter(test)
      .map(({ value }) => write(value))
      .join(", ");
  const crossings = crossingsOf(probes, search);
  if (crossings.length > 1) {
    const all = crossings.map(([low, high]) => `${write(low.value)} and ${write(high.value)}`).join(", and between ");
    yield `The verdict changes more than once: between ${all}. The bracket is the one nearest to today's value.`;
  }
  const draining = where(({ side, endings }) => side !== "holds" && endings.draining > 0);
  if (draining)
    yield `At ${draining} the backlog was still draining when some runs ended. They count as not recovered.`;
  if (cutOff.length > 0) {
    yield `At ${cutOff.map(write).join(", ")} a longer run reached one of the scenario's limits, so the shorter run's verdict stands.`;
  }
  const thin = where(({ endings }) => endings.unjudged > 0);
  if (thin) yield `At ${thin} there were too few operations to judge recovery.`;
  if (hasEndlessFault(loaded.scenario)) yield 'A fault never ends, so runs are judged while it lasts. Give it a "for".';
}
