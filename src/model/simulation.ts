import { SECOND } from "../kernel/time.js";
import { highest, sum } from "../metrics/arithmetic.js";
import { METRIC_CATALOGUE } from "../metrics/catalogue.js";
import type { Ending, Metrics, Run, Timeline } from "../metrics/run.js";
import { BUILT_IN_STRATEGIES, type Strategies } from "../policy/strategies.js";
import { buildWorld } from "./build.js";
import { Relay } from "./call/relay.js";
import { Users } from "./client/users.js";
import type { Findings, World } from "./engine/world.js";
import { doubtfulSettings } from "./observe/doubts.js";
import { Incident } from "./observe/incident.js";
import { Trend } from "./observe/trend.js";
import type { Scenario } from "./scenario.js";

export interface SimulationOptions {
  readonly seed: number;
  /** Whether to record time series. No metric depends on it. */
  readonly timeline?: boolean;
  readonly strategies?: Strategies;
  /** Sees the world before it runs, to listen to its hooks. */
  readonly observe?: (world: World) => void;
}

/** The metrics that every scenario has, undefined until something says otherwise. */
export const UNIVERSAL_METRICS = [...METRIC_CATALOGUE.keys()].filter((name) => !/NAME|CALL|^logs\./.test(name));

/** One run of a checked scenario on one seed. It can be advanced in steps, such as to show progress between them. */
export class Simulation {
  private readonly seed: number;
  private readonly world: World;
  private readonly incident: Incident;
  private readonly trend: Trend;

  constructor(
    scenario: Scenario,
    { seed, timeline = false, strategies = BUILT_IN_STRATEGIES, observe }: SimulationOptions,
  ) {
    this.seed = seed;
    this.world = buildWorld(scenario, strategies, seed, timeline);
    this.incident = new Incident(this.world);
    this.trend = new Trend(this.world);
    observe?.(this.world);
  }

  /** Runs on for about this many events, or to the end. Returns the share of the run that is done. */
  advance(events = Infinity): number {
    const { queue, series, scenario, secondEnded, binEnded } = this.world;
    const { duration, resolution } = scenario;
    const tickUs = Math.min(resolution, SECOND);
    for (const stopAt = queue.eventsFired + events; queue.nowUs < duration && queue.eventsFired < stopAt; ) {
      const untilUs = Math.min(duration, queue.nowUs + tickUs);
      queue.runUntil(untilUs);
      const last = untilUs === duration;
      if (last || untilUs % SECOND === 0) for (const listener of secondEnded) listener(untilUs % SECOND || SECOND);
      if (last || untilUs % resolution === 0) {
        for (const listener of binEnded) listener();
        series.endBin(untilUs, last);
      }
    }
    return queue.nowUs / duration;
  }

  /** Reports on the run as far as it has got. Call it once. */
  finish(): Run {
    const { world, trend } = this;
    const metrics: Metrics = Object.fromEntries(UNIVERSAL_METRICS.map((name) => [name, null]));
    const findings: Findings = { metrics, lowerBounds: [], warnings: doubtfulSettings(world.scenario) };
    const verdict = world.part(Users).finish(metrics);
    for (const report of world.reporters) report(findings);
    this.incident.report(metrics);
    this.addTotals(metrics);

    // Silence after downtime is a recovery only if nothing is broken, and a fault has ended or something has succeeded.
    const succeededSince = (metrics.lastSuccessAt ?? -1) >= (verdict.spans.at(-1)?.from ?? 0);
    const mended = !trend.troubled && (world.scenario.faults.length > 0 || succeededSince);
    const recovered = verdict.downSeconds === null ? null : verdict.recovered && (!verdict.silentSince || mended);
    metrics.recovered = recovered === null ? null : Number(recovered);
    metrics.recoveredAt = recovered ? verdict.lastDownUntil : null;
    if (recovered === false) findings.lowerBounds.push("effectiveDowntime");
    const ending: Ending = recovered === null ? "unjudged" : recovered ? "recovered" : trend.ending;
    const run = { seed: this.seed, ...findings, ending, downtime: verdict.spans, incident: this.incident.span };
    return world.series.enabled ? { ...run, timeline: this.timeline() } : run;
  }

  private addTotals(metrics: Metrics): void {
    const { world } = this;
    const services = [...world.services.values()];
    const worst = (name: string): number | null =>
      highest(services.map(({ path }) => metrics[`${path.join(".")}.${name}`]));
    metrics.attempts = sum(world.sites.map((site) => (site.link.target instanceof Relay ? 0 : site.attemptCount)));
    metrics.amplification = worst("amplification");
    metrics.peakRate = worst("peakRate");
    metrics.wastedWork = worst("wastedWork");
    for (const total of world.totallers) total(metrics);
  }

  private timeline(): Timeline {
    const { series, scenario, marks, breakerChanges, instanceGrids } = this.world;
    return {
      stepSeconds: series.stepUs / SECOND,
      binSeconds: scenario.resolution / SECOND,
      series: series.series,
      marks,
      breakerChanges,
      instances: instanceGrids,
    };
  }
}

/** Throws RunRefused if the run reaches a limit. */
export function runOnce(scenario: Scenario, options: SimulationOptions): Run {
  const simulation = new Simulation(scenario, options);
  simulation.advance();
  return simulation.finish();
}

/** The metrics that runs of this scenario have. They are found by building it, so they cannot drift from the model. */
export function metricNames(scenario: Scenario, strategies?: Strategies): string[] {
  return Object.keys(new Simulation(scenario, { seed: 0, strategies }).finish().metrics);
}
