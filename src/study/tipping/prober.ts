import { SECOND } from "../../kernel/time.js";
import type { Run } from "../../metrics/run.js";
import { figuresOf } from "../../run/summary.js";
import { type Expectation, judgeRun } from "../../scenario/expectation.js";
import type { LoadedScenario } from "../../scenario/load.js";
import { chanceInterval } from "../chance.js";
import type { Rounds } from "../rounds.js";
import { hasEndlessFault, LAST_LEVEL, lengthened } from "./longer.js";
import type { Probe, Side } from "./result.js";

/** The fewest that can show, by all failing, that most seeds would. */
const FIRST_SEEDS = 6;

/** The longest run so far of one seed at one value. */
interface Trial {
  readonly run: Run;
  readonly level: number;
  readonly holds: boolean;
  readonly heldAtFirst: boolean;
  /** A longer run reached a limit. */
  cutOff: boolean;
}

interface Point {
  readonly loaded: LoadedScenario;
  /** In the order of the seeds. */
  readonly trials: Trial[];
}

/** To what level runs are lengthened: those that are still down, and the first few that are not. */
interface Patience {
  readonly down: number;
  readonly up: number;
}

/** Judges values of one path on as many seeds, and on runs as long, as it takes. */
export class Prober {
  private readonly points = new Map<number, Point>();
  private readonly load: (value: number) => LoadedScenario;
  private readonly goals: readonly Expectation[];
  private readonly seeds: readonly number[];
  private readonly rounds: Rounds;
  private patience: Patience = { down: 0, up: 0 };
  readonly neededChance: number;

  constructor(load: (value: number) => LoadedScenario, goals: readonly Expectation[], seeds: number[], rounds: Rounds) {
    this.load = load;
    this.goals = goals;
    this.seeds = seeds;
    this.rounds = rounds;
    this.neededChance = Math.max(...goals.map(({ seedShare }) => seedShare));
  }

  /** In rising order of value. */
  get probes(): Probe[] {
    return [...this.points.keys()].sort((a, b) => a - b).map((value) => this.probeAt(value));
  }

  /** The values at which a longer run reached a limit. */
  get cutOff(): number[] {
    return [...this.points].filter(([, { trials }]) => trials.some(({ cutOff }) => cutOff)).map(([value]) => value);
  }

  /** Runs a few seeds at each value, and the others only where those disagree. */
  async probe(values: readonly number[]): Promise<void> {
    for (const value of values) {
      if (!this.points.has(value)) this.points.set(value, { loaded: this.load(value), trials: [] });
    }
    await this.deepen(values, FIRST_SEEDS, this.patience);
    const split = values.filter((value) => this.probeAt(value).side === "unsure");
    await this.deepen(split, this.seeds.length, this.patience);
  }

  /**
   * Tests the verdict at a value on longer runs, and a safe one on every seed. If longer runs overturn it, short ones
   * cannot be trusted here, and all later probes run longer. Resolves to whether the verdict stands.
   */
  async confirm(value: number): Promise<boolean> {
    const { side } = this.probeAt(value);
    await this.deepen([value], side === "holds" ? this.seeds.length : 0, this.patience);
    if (this.probeAt(value).side !== side) return false;
    const { down, up } = this.patience;
    const onRecovery = this.goals.every(({ metric }) => metric === "recovered");
    const more = side === "holds" ? { down, up: Number(onRecovery) } : { down: Math.min(down + 1, LAST_LEVEL), up };
    await this.deepen([value], 0, more);
    if (this.probeAt(value).side === side) return true;
    this.patience = more;
    await this.probe([value]);
    return false;
  }

  probeAt(value: number): Probe {
    const { loaded, trials } = this.pointAt(value);
    const held = trials.filter(({ holds }) => holds).length;
    const interval = chanceInterval(held, trials.length);
    const { endings } = figuresOf(trials.map(({ run }) => run));
    let side: Side = "unsure";
    if (held >= this.neededChance * trials.length - 1e-9) side = "holds";
    else if (held === 0 || interval[1] < (this.neededChance < 1 ? this.neededChance : 0.5)) side = "fails";
    // Traffic too thin to judge is no collapse.
    if (side === "fails" && trials.some(({ run }) => this.isUnjudged(run))) side = "unsure";
    return {
      value,
      seeds: trials.length,
      held,
      chance: held / trials.length,
      interval,
      side,
      slowDrains: trials.filter(({ holds, heldAtFirst }) => holds && !heldAtFirst).length,
      endings,
      longestRunSeconds: lengthened(loaded.scenario, Math.max(...trials.map(({ level }) => level))).duration / SECOND,
    };
  }

  private pointAt(value: number): Point {
    return this.points.get(value) as Point;
  }

  private isUnjudged(run: Run): boolean {
    return (
      run.ending === "unjudged" && this.goals.some(({ metric }) => /^(?:recovered|effectiveDowntime)$/.test(metric))
    );
  }

  /** Whether the run misses its goals only because it ended when it did. */
  private mightYetHold(run: Run): boolean {
    const ended = { ...run, lowerBounds: [], metrics: { ...run.metrics, recovered: 1, recoveredAt: 0 } };
    const down = run.ending !== "recovered" && run.ending !== "unjudged";
    // A longer run would dilute a rate or a ratio, and so change what such a goal means.
    return down && this.goals.every((goal) => /recovered|downtime$/i.test(goal.metric) && judgeRun(goal, ended).holds);
  }

  private needsLonger({ loaded, trials }: Point, index: number, patience: Patience): boolean {
    const { run, level, holds, cutOff } = trials[index];
    if (cutOff || level === LAST_LEVEL) return false;
    if (holds) return level < patience.up && index < FIRST_SEEDS;
    if (!this.mightYetHold(run)) return false;
    const onItsWay = run.ending === "draining" || (run.ending === "fault-active" && !hasEndlessFault(loaded.scenario));
    // Where another seed took this long to recover, one that looks stuck may only be slower.
    const outwaited = trials.some((other) => other.holds && (other.heldAtFirst ? 0 : other.level) >= level);
    return onItsWay || outwaited || level < patience.down;
  }

  private async deepen(values: readonly number[], seedCount: number, patience: Patience): Promise<void> {
    for (;;) {
      const jobs = values.flatMap((value) => {
        const { loaded, trials } = this.pointAt(value);
        return this.seeds.slice(0, Math.max(seedCount, trials.length)).flatMap((seed, index) => {
          const trial: Trial | undefined = trials[index];
          if (trial && !this.needsLonger({ loaded, trials }, index, patience)) return [];
          const level = trial ? trial.level + 1 : 0;
          return { scenario: { ...loaded, scenario: lengthened(loaded.scenario, level) }, seed, trials, index, level };
        });
      });
      if (jobs.length === 0) return;
      for (const attempt of await this.rounds.run(jobs)) {
        const { trials, index, level } = attempt.job;
        if ("refusal" in attempt) {
          if (level === 0) throw attempt.refusal;
          trials[index].cutOff = true;
          continue;
        }
        const holds = this.goals.every((goal) => judgeRun(goal, attempt.run).holds);
        const heldAtFirst = trials[index]?.heldAtFirst ?? holds;
        trials[index] = { run: attempt.run, level, holds, heldAtFirst, cutOff: false };
      }
    }
  }
}
