import type { LoadedScenario } from "../scenario/load.js";
import { leaders } from "./best.js";
import { type Additions, type Contender, contendersOf } from "./contenders.js";
import { type Stamp, stamp } from "./result.js";
import type { RunnerOptions } from "./runner.js";
import { type Sample, sampleEach } from "./sample.js";
import { SEEDS_TO_JUDGE, type SeedOptions, seedsFor } from "./seeds.js";
import { type Estimate, pairedDifference } from "./statistics.js";
import { valuesOf } from "./summary.js";

export interface CompareOptions extends Additions, SeedOptions, RunnerOptions {}

export interface ComparisonEntry extends Sample {
  readonly label: string;
  /** This entry less the first, seed by seed, for the metrics that both have. Empty for the first. */
  readonly differences: Readonly<Record<string, Estimate>>;
}

export interface Comparison extends Stamp<"compare"> {
  /** Every entry ran on these. */
  readonly seeds: readonly number[];
  /** By metric, the labels of the entries that beat all others by more than chance. Absent where none does. */
  readonly best: Readonly<Record<string, readonly string[]>>;
  /** What was added to the scenarios, in sentences. */
  readonly notes: readonly string[];
  readonly entries: readonly ComparisonEntry[];
}

/** Compares one scenario with its variants, or several with each other, on the same ten seeds unless told otherwise. */
export async function compare(
  scenarios: LoadedScenario | readonly (LoadedScenario | Contender)[],
  { jitter, budget, breaker, ...options }: CompareOptions = {},
): Promise<Comparison> {
  const contenders = contendersOf([scenarios].flat(), { jitter, budget, breaker });
  const seeds = seedsFor(contenders[0].scenario, options, SEEDS_TO_JUDGE);
  const samples = await sampleEach(
    contenders.map(({ scenario }) => scenario),
    seeds,
    options,
  );
  const entries = samples.map((sample, index) => ({
    label: contenders[index].label,
    ...sample,
    differences: index === 0 ? {} : differencesFrom(samples[0], sample),
  }));
  const shared = Object.keys(entries[0].metrics).filter((name) => entries.every(({ metrics }) => name in metrics));
  const best = shared.map((name) => [name, leaders(entries, name).map(({ label }) => label)] as const);
  return {
    ...stamp("compare"),
    seeds,
    best: Object.fromEntries(best.filter(([, labels]) => labels.length > 0)),
    notes: [...new Set(contenders.flatMap(({ note }) => note ?? []))],
    entries,
  };
}

function differencesFrom(first: Sample, other: Sample): Record<string, Estimate> {
  const shared = Object.keys(other.metrics).filter((name) => name in first.metrics);
  return Object.fromEntries(
    shared.map((name) => [name, pairedDifference(valuesOf(other.runs, name), valuesOf(first.runs, name))]),
  );
}
