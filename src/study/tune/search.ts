import { randomStream } from "../../kernel/random.js";
import { sum } from "../../metrics/arithmetic.js";
import type { Run } from "../../metrics/run.js";
import type { Scenario } from "../../model/scenario.js";
import type { Expectation } from "../../scenario/expectation.js";
import type { LoadedScenario } from "../../scenario/load.js";
import type { Rounds } from "../rounds.js";
import { withIfValid } from "../setting.js";
import { judgeTrial } from "./error-trial.js";
import type { TunedLayers } from "./layers.js";
import { type Merit, meritOf, survivors } from "./merit.js";
import type { ErrorTrial } from "./result.js";
import { type Policy, Space } from "./space.js";

/** Successive halving: how many policies go on to be run on how many seeds. */
export const HEATS = [
  { policies: 18, seeds: 3 },
  { policies: 8, seeds: 6 },
] as const;
/** The share of all policies tried by the end of each wave. The first is drawn at random, the others near the best. */
const WAVES = [0.5, 0.7, 0.85, 1];
const PARENTS = 6;
const DRAWS_PER_POLICY = 20;
/** A policy that needs this many events for each of today's attempts is a worse storm, and is not run to its end. */
const EVENTS_PER_ATTEMPT = 20;
const LEAST_EVENT_LIMIT = 2_000_000;

export interface Candidate {
  readonly policy: Policy;
  readonly overrides: Readonly<Record<string, unknown>>;
  readonly loaded: LoadedScenario;
  /** On the first of the search's seeds. */
  readonly runs: Run[];
}

export interface Contest {
  readonly loaded: LoadedScenario;
  readonly layers: TunedLayers;
  readonly goals: readonly Expectation[];
  readonly seeds: readonly number[];
  /** The scenario's own policy on those seeds. */
  readonly today: readonly Run[];
  readonly toTrial: (scenario: Scenario) => Scenario;
  readonly mark: ErrorTrial | null;
  readonly rounds: Rounds;
}

/** Tries many policies on one seed, and ever fewer on more. */
export class PolicySearch {
  droppedAtLimit = 0;
  droppedByErrorTrial = 0;
  tried = 0;
  private readonly contest: Contest;
  private readonly eventLimit: number;
  private readonly seen = new Set<string>();

  constructor(contest: Contest) {
    const { metrics } = contest.today[0];
    const deliveries = Object.keys(metrics).filter((name) => /^queues\.[^.]+\.deliveries$/.test(name));
    const attempts = sum(["attempts", "operations", ...deliveries].map((name) => metrics[name] ?? 0));
    this.contest = contest;
    this.eventLimit = Math.max(LEAST_EVENT_LIMIT, attempts * EVENTS_PER_ATTEMPT);
  }

  /** The best first. */
  async finalists(policies: number): Promise<Candidate[]> {
    const { layers, seeds } = this.contest;
    const space = new Space(layers.placements, randomStream(seeds[0], ["tune"]));
    let field: Candidate[] = [];
    for (const [wave, share] of WAVES.entries()) {
      const parents = wave === 0 ? [] : this.best(field, PARENTS);
      const drawn = this.draw(Math.round(policies * share) - this.tried, (turn) =>
        parents.length > 0 ? space.near(parents[turn % parents.length].policy) : space.any(),
      );
      field.push(...(await this.runOn(await this.passingTrial(drawn), 1)));
    }
    for (const heat of HEATS) field = await this.runOn(this.best(field, heat.policies), heat.seeds);
    return this.best(field, field.length);
  }

  private best(field: readonly Candidate[], count: number): Candidate[] {
    const { goals, today } = this.contest;
    const judged = field.map((candidate): { candidate: Candidate; merit: Merit } => ({
      candidate,
      merit: meritOf(candidate.runs, goals, today),
    }));
    return survivors(judged, count).map(({ candidate }) => candidate);
  }

  /** Policies that are new, and that the scenario allows. */
  private draw(count: number, next: (turn: number) => Policy): Candidate[] {
    const drawn: Candidate[] = [];
    for (let turn = 0; drawn.length < count && turn < count * DRAWS_PER_POLICY; turn++) {
      const policy = next(turn);
      const overrides = this.contest.layers.overridesFor(policy);
      const key = JSON.stringify(overrides);
      const loaded = this.seen.has(key) ? undefined : withIfValid(this.contest.loaded, overrides);
      this.seen.add(key);
      if (loaded) drawn.push({ policy, overrides, loaded, runs: [] });
    }
    this.tried += drawn.length;
    return drawn;
  }

  private limited({ loaded }: Candidate, scenario: Scenario): LoadedScenario {
    const limits = { ...scenario.limits, events: Math.min(scenario.limits.events, this.eventLimit) };
    return { ...loaded, scenario: { ...scenario, limits } };
  }

  /** The trial is short, so it comes first. */
  private async passingTrial(drawn: readonly Candidate[]): Promise<readonly Candidate[]> {
    const { toTrial, mark, rounds, seeds } = this.contest;
    if (!mark) return drawn;
    const jobs = drawn.map((each) => ({ scenario: this.limited(each, toTrial(each.loaded.scenario)), seed: seeds[0] }));
    const attempts = await rounds.run(jobs);
    const passed = attempts.map((attempt) => "run" in attempt && judgeTrial([attempt.run], mark).passed);
    const passing = drawn.filter((_, index) => passed[index]);
    this.droppedByErrorTrial += drawn.length - passing.length;
    return passing;
  }

  /** Brings each up to this many seeds, and drops those that reach a limit. */
  private async runOn(field: readonly Candidate[], seedCount: number): Promise<Candidate[]> {
    const jobs = field.flatMap((candidate) => {
      const scenario = this.limited(candidate, candidate.loaded.scenario);
      return this.contest.seeds.slice(candidate.runs.length, seedCount).map((seed) => ({ scenario, seed, candidate }));
    });
    for (const attempt of await this.contest.rounds.run(jobs)) {
      if ("run" in attempt) attempt.job.candidate.runs.push(attempt.run);
    }
    const finished = field.filter(({ runs }) => runs.length === seedCount);
    this.droppedAtLimit += field.length - finished.length;
    return finished;
  }
}
