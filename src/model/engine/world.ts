import { sampler, type Time } from "../../fields/time.js";
import { EventQueue } from "../../kernel/event-queue.js";
import type { Path, Problem } from "../../kernel/problem.js";
import { type Random, randomStream } from "../../kernel/random.js";
import { NONE } from "../../kernel/rows.js";
import type { Sampler } from "../../kernel/sampler.js";
import type { Micros } from "../../kernel/time.js";
import type { BreakerChange, InstanceGrid, Mark, Metrics } from "../../metrics/run.js";
import { SeriesRecorder } from "../../metrics/series.js";
import type { Strategies } from "../../policy/strategies.js";
import type { Scenario } from "../scenario.js";
import type { CallSite } from "./call-site.js";
import { type Listener, notify, PartOwner } from "./hooks.js";
import type { Service } from "./service.js";
import { Calls, CLOSED, OPERATING, type RequestId, Requests } from "./tables.js";

/** What features add to as the run ends. */
export interface Findings {
  readonly metrics: Metrics;
  readonly lowerBounds: string[];
  readonly warnings: Problem[];
}

/** Everything that the parts of one run share. */
export class World extends PartOwner {
  readonly scenario: Scenario;
  readonly strategies: Strategies;
  readonly queue: EventQueue;
  readonly requests: Requests;
  readonly calls: Calls;
  readonly series: SeriesRecorder;
  readonly sites: CallSite[] = [];
  readonly services = new Map<string, Service>();

  /** (root, the root that it continues or NONE) */
  readonly rootOpened: Listener[] = [];
  /** (operation, outcome) */
  readonly operationEnded: Listener[] = [];
  /** (message, the index of its queue in the scenario) */
  readonly messageAdmitted: Listener[] = [];
  /** (delivery, 1 if its handler succeeded) */
  readonly deliveryEnded: Listener[] = [];
  /** (message, COMPLETED, DEAD_LETTER or EXPIRED) */
  readonly messageEnded: Listener[] = [];
  /** (request) */
  readonly requestClosed: Listener[] = [];
  /** These run between events, with the stretch's length in microseconds; only the last can be short. */
  readonly secondEnded: ((lengthUs: Micros) => void)[] = [];
  readonly binEnded: (() => void)[] = [];
  readonly reporters: ((findings: Findings) => void)[] = [];
  /** These run after the reporters, and may read what those wrote. */
  readonly totallers: ((metrics: Metrics) => void)[] = [];
  /** Each says how far an instance that is down has to go, summed over instances; 0 when none is. */
  readonly recoveryDeficits: (() => number)[] = [];

  /** () when an instance that was down is up again */
  readonly instanceRecovered: Listener[] = [];
  /** When an instance last went down; -1 if none has. */
  lastFallAtUs: Micros = -1;

  readonly marks: Mark[] = [];
  readonly breakerChanges: BreakerChange[] = [];
  readonly instanceGrids: Record<string, InstanceGrid> = {};

  private readonly seed: number;
  private readonly siteInstallers: ((site: CallSite) => void)[] = [];

  constructor(scenario: Scenario, strategies: Strategies, seed: number, timeline: boolean) {
    super();
    this.scenario = scenario;
    this.strategies = strategies;
    this.seed = seed;
    this.queue = new EventQueue(scenario.duration, scenario.limits.events);
    // An operation and its attempt are a row each.
    this.requests = new Requests(scenario.limits.inFlight, 2);
    this.calls = new Calls(scenario.limits.inFlight, 1);
    this.series = new SeriesRecorder(timeline, scenario.duration, scenario.resolution);
    const supplies = [this.queue.entries, this.requests.roots, this.calls.supply];
    this.secondEnded.push(() => {
      for (const supply of supplies) supply.gather();
    });
  }

  random(name: Path): Random {
    return randomStream(this.seed, name);
  }

  sampler(time: Time, name: Path): Sampler {
    return sampler(time, this.random(name));
  }

  recoveryDeficit(): number {
    let total = 0;
    for (const deficit of this.recoveryDeficits) total += deficit();
    return total;
  }

  addSite(site: CallSite): number {
    for (const install of this.siteInstallers) install(site);
    return this.sites.push(site) - 1;
  }

  /** Also reaches the sites that are added later. */
  onEverySite(install: (site: CallSite) => void): void {
    for (const site of this.sites) install(site);
    this.siteInstallers.push(install);
  }

  /** `continues` is the root whose purpose it carries on (the failed operation, the message), or NONE. */
  openRoot(phase: number, instance: number, flags: number, continues: RequestId): RequestId {
    const { requests } = this;
    const root = requests.roots.open();
    requests.phase[root] = phase;
    requests.flags[root] = flags;
    requests.instance[root] = instance;
    requests.startedAtUs[root] = this.queue.nowUs;
    requests.call[root] = NONE;
    if (this.rootOpened.length > 0) notify(this.rootOpened, root, continues);
    return root;
  }

  closeRequest(request: RequestId): void {
    if (this.requestClosed.length > 0) notify(this.requestClosed, request);
    const { requests } = this;
    const supply = requests.phase[request] < OPERATING ? requests.attempts : requests.roots;
    requests.phase[request] = CLOSED;
    supply.close(request);
  }
}
