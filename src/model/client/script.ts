import { type Micros, SECOND } from "../../kernel/time.js";
import type { Causes } from "../../metrics/recovery.js";
import type { Scenario } from "../scenario.js";
import { loadOf } from "../traffic/index.js";
import type { Load } from "../traffic/source.js";

/** What a scenario's own script says about a time: which traffic flows, and whether anything new has happened. */
export class Script implements Causes {
  private readonly loads: Load[];
  private readonly streams: Load["streams"];
  private readonly closedLoops: Load[];
  private readonly causesUs: Micros[];
  private readonly faultsUs: Micros[];
  private begun = 0;
  private flowsUntilUs = 0;

  constructor({ clients, duration, faults, actions }: Scenario) {
    const sources = Object.values(clients).flatMap(({ traffic }) => traffic);
    this.loads = sources.map((source) => loadOf(source, duration));
    this.closedLoops = this.loads.filter((_, index) => sources[index].kind === "closed");
    this.streams = this.loads.flatMap(({ streams }) => streams).sort((a, b) => a.fromUs - b.fromUs);
    this.faultsUs = faults.map(({ at }) => at);
    this.causesUs = [...this.faultsUs, ...actions.map(({ at }) => at), ...this.streams.map(({ fromUs }) => fromUs)];
  }

  /** Whether any traffic flows steadily. It must be asked about rising times. */
  isStreaming(atUs: Micros): boolean {
    for (; this.begun < this.streams.length && this.streams[this.begun].fromUs <= atUs; this.begun++) {
      this.flowsUntilUs = Math.max(this.flowsUntilUs, this.streams[this.begun].untilUs);
    }
    return atUs < this.flowsUntilUs;
  }

  closedLoopUsers(atUs: Micros): number {
    let users = 0;
    for (const { herd, streams } of this.closedLoops) {
      if (streams.some(({ fromUs, untilUs }) => fromUs <= atUs && atUs < untilUs)) users += herd;
    }
    return users;
  }

  hasNewFault(from: number, until: number): boolean {
    return anyBetween(this.faultsUs, from, until);
  }

  hasNewCause(from: number, until: number): boolean {
    return this.loads.some(({ varies }) => varies) || anyBetween(this.causesUs, from, until);
  }
}

function anyBetween(timesUs: readonly Micros[], fromSeconds: number, untilSeconds: number): boolean {
  return timesUs.some((us) => us >= fromSeconds * SECOND && us < untilSeconds * SECOND);
}
