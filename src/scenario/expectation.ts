import { suggest } from "../fields/suggest.js";
import { parseDuration, parseNumber, parseRate, parseShare, parseSize, UnitError } from "../fields/units.js";
import { SECOND } from "../kernel/time.js";
import { describeMetric, METRIC_CATALOGUE, type MetricUnit } from "../metrics/catalogue.js";
import type { Run } from "../metrics/run.js";

export type Operator = "<" | "<=" | ">" | ">=" | "==" | "!=";

/** `metric OP value [in N% of seeds]`. Plain data. */
export interface Expectation {
  /** As written. */
  readonly text: string;
  readonly metric: string;
  readonly unit: MetricUnit;
  readonly operator: Operator;
  /** In the metric's own terms: seconds, a share from 0 to 1, a number a second, bytes. */
  readonly limit: number;
  /** The share of seeds in which it must hold; 1 unless it says otherwise. */
  readonly seedShare: number;
}

const LONGEST_TEXT = 1_000;
const EXAMPLE = '"amplification <= 1.2" or "recovered == 1 in 90% of seeds"';
const OPERATORS: readonly string[] = ["<", "<=", ">", ">=", "==", "!="];
const SYMBOLS: Readonly<Record<string, Operator>> = { "≤": "<=", "≥": ">=", "≠": "!=" };
// The last operator divides the line, since a name may hold any character and a value may not.
const COMPARISON = /^(.*[^<>=!≤≥≠])([<>=!≤≥≠]+)([^<>=!≤≥≠]+)$/s;
const SEED_CLAUSE = /\sin\s(.*)\sof\s+(?:the\s+)?seeds$/is;

function parseFlag(text: string): number {
  if (/^(?:1|true|yes)$/i.test(text)) return 1;
  if (/^(?:0|false|no)$/i.test(text)) return 0;
  throw new UnitError(`this metric is 1 or 0, never ${text}`);
}

const LIMIT_READERS: Readonly<Record<MetricUnit, (text: string) => number>> = {
  count: parseNumber,
  index: parseNumber,
  share: parseShare,
  ratio: (text) => parseNumber(text.replace(/[x×]$/i, "")),
  seconds: (text) => parseDuration(text) / SECOND,
  rate: parseRate,
  money: (text) => parseNumber(text.replace(/^\$/, "")),
  bytes: parseSize,
  flag: parseFlag,
};

/** Only an alert's lead can. */
export function canBeNegative(metric: string): boolean {
  return metric.startsWith("alerts.") && metric.endsWith(".lead");
}

function parseLimit(text: string, metric: string, unit: MetricUnit): number {
  // Zero is the same in every unit.
  if (text === "0") return 0;
  return canBeNegative(metric) && text.startsWith("-")
    ? -LIMIT_READERS[unit](text.slice(1))
    : LIMIT_READERS[unit](text);
}

function parseSeedShare(text: string): number {
  if (text.trim().toLowerCase() === "all") return 1;
  if (!text.includes("%")) throw new UnitError('give the seeds as a percentage, as in "in 90% of seeds"');
  const share = parseShare(text);
  if (share === 0) throw new UnitError("an expectation that holds in 0% of seeds could never fail");
  return share;
}

function requireCatalogued(metric: string): void {
  if (describeMetric(metric)) return;
  throw new UnitError(`unknown metric "${metric}". ${suggest(metric, [...METRIC_CATALOGUE.keys()])}`);
}

/**
 * Throws UnitError. `requireMetric` throws one for a metric that the scenario lacks; `LoadedScenario.goal` does all that
 * for a line from the command line.
 */
export function parseExpectation(written: string, requireMetric = requireCatalogued): Expectation {
  const text = written.trim();
  if (text.length > LONGEST_TEXT) throw new UnitError(`an expectation of ${text.length} characters is too long`);
  const [, left, symbol, right] = COMPARISON.exec(text) ?? [];
  if (left === undefined) throw new UnitError(`"${text}" is not an expectation; write it like ${EXAMPLE}`);
  const [metric, operator] = [left.trim(), SYMBOLS[symbol] ?? symbol];
  if (!OPERATORS.includes(operator)) {
    throw new UnitError(`unknown comparison "${symbol}". Choose from: ${OPERATORS.join(", ")}`);
  }
  if (/[<>=]/.test(metric) && !describeMetric(metric)) throw new UnitError("write one comparison on each line");
  requireMetric(metric);
  const unit = describeMetric(metric)?.unit ?? "count";
  const seeds = SEED_CLAUSE.exec(right);
  const limitText = right.slice(0, seeds?.index).trim();
  if (/\sin\s/i.test(limitText)) throw new UnitError('write the seeds like "in 90% of seeds"');
  const limit = parseLimit(limitText, metric, unit);
  return { text, metric, unit, operator, limit, seedShare: seeds ? parseSeedShare(seeds[1]) : 1 };
}

export type JudgedRun = Pick<Run, "seed" | "metrics" | "lowerBounds">;

export interface SeedVerdict {
  readonly seed: number;
  readonly holds: boolean;
  /** Null where the metric is undefined, which never holds. */
  readonly actual: number | null;
  /** Whether the run ended too soon, so that the true value is at least `actual`. */
  readonly atLeast: boolean;
}

export interface Verdict {
  readonly holds: boolean;
  /** In how many seeds it held, and in how many it had to. */
  readonly held: number;
  readonly needed: number;
  readonly seeds: readonly SeedVerdict[];
}

/** Far below anything a run can resolve, and above the rounding in a sum such as 0.1 + 0.2. */
const ROUNDING = 1e-12;

/** Which of below (-1), equal (0) and above (1) the limit each operator accepts. */
const ACCEPTED: Readonly<Record<Operator, readonly number[]>> = {
  "<": [-1],
  "<=": [-1, 0],
  "==": [0],
  "!=": [-1, 1],
  ">=": [0, 1],
  ">": [1],
};

/** A lower bound holds only if every value from it upwards would. */
export function judgeRun({ metric, operator, limit }: Expectation, run: JudgedRun): SeedVerdict {
  const { seed } = run;
  const actual = run.metrics[metric];
  if (typeof actual !== "number" || Number.isNaN(actual)) return { seed, holds: false, actual: null, atLeast: false };
  const atLeast = run.lowerBounds.includes(metric);
  const side = Math.abs(actual - limit) <= ROUNDING * Math.abs(limit) ? 0 : Math.sign(actual - limit);
  const possible = atLeast ? [-1, 0, 1].filter((each) => each >= side) : [side];
  return { seed, holds: possible.every((each) => ACCEPTED[operator].includes(each)), actual, atLeast };
}

/** With no runs it does not hold. */
export function judgeSeeds(expectation: Expectation, runs: readonly JudgedRun[]): Verdict {
  const seeds = runs.map((run) => judgeRun(expectation, run));
  const held = seeds.filter(({ holds }) => holds).length;
  const needed = Math.max(1, Math.ceil(expectation.seedShare * runs.length * (1 - ROUNDING)));
  return { holds: held >= needed, held, needed, seeds };
}
