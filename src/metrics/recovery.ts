import { beyondChance } from "./chance.js";

/** Operations that started between two times, in seconds, and whose fate is known. */
export interface Stretch {
  from: number;
  until: number;
  started: number;
  good: number;
}

export interface Recovery {
  readonly recovered: boolean;
  /** The end of the last downtime that chance does not explain. */
  readonly lastDownUntil: number | null;
  /** Whether no operation has been judged since then, so that `recovered` rests on silence. */
  readonly silentSince: boolean;
}

/** What the scenario does between two times, in seconds. */
export interface Causes {
  hasNewFault(from: number, until: number): boolean;
  /** A fault, an action or a change in traffic. */
  hasNewCause(from: number, until: number): boolean;
}

const LEAST_GOOD_SECONDS = 3;

export function fallsShort(good: number, started: number, target: number): boolean {
  return good < target * started - 1e-9;
}

/** Decides from a run's windows, in order, whether service is good at the end and has stayed so. */
export class RecoveryJudge {
  /** When downtime beyond chance was first established; Infinity until then. */
  firstDownBy = Infinity;
  private readonly target: number;
  private readonly causes: Causes;
  /** Down windows in a row. */
  private stretch: Stretch | undefined;
  private lastWindowDownUntil: number | null = null;
  private lastDownUntil: number | null = null;
  private successWhileDown = 0;
  /** Since `lastDownUntil` or the latest fault, so that a healthy past does not hide a mild failure. */
  private since = { started: 0, good: 0 };
  /** The longest good spell that ended in a relapse. */
  private longestFalseDawn = 0;

  constructor(successTarget: number, causes: Causes) {
    this.target = successTarget;
    this.causes = causes;
  }

  add({ from, until, started, good }: Stretch, down: boolean): void {
    if (!down) this.closeStretch();
    if (this.causes.hasNewFault(from, until)) this.since = { started: 0, good: 0 };
    this.since.started += started;
    this.since.good += good;
    if (!down) return;
    this.stretch ??= { from, until, started: 0, good: 0 };
    this.stretch.until = this.lastWindowDownUntil = until;
    this.stretch.started += started;
    this.stretch.good += good;
    if (this.isClearlyDown(this.stretch)) this.firstDownBy = Math.min(this.firstDownBy, until);
  }

  /** `quietSeconds` is how long no traffic has flowed and nobody has waited. */
  finish(end: number, quietSeconds: number): Recovery {
    this.closeStretch();
    const leastGoodSeconds = Math.min(LEAST_GOOD_SECONDS, end / 10);
    // Once everyone has gone home nothing can relapse, and a near miss has ended like any other downtime.
    if (quietSeconds >= leastGoodSeconds) {
      this.longestFalseDawn = 0;
      if (this.shortSince()) this.endDowntime(this.lastWindowDownUntil);
    }
    const { lastDownUntil, since } = this;
    const goodSeconds = lastDownUntil === null ? Infinity : end - lastDownUntil;
    const convincing =
      goodSeconds >= leastGoodSeconds || beyondChance(since.good, since.started, this.successWhileDown);
    const recovered = convincing && goodSeconds > this.longestFalseDawn && !this.shortSince();
    return { recovered, lastDownUntil, silentSince: since.started === 0 };
  }

  private shortSince(): boolean {
    return fallsShort(this.since.good, this.since.started, this.target);
  }

  /** Twenty operations fall short now and then at a healthy error rate. */
  private isClearlyDown({ started, good }: Stretch): boolean {
    return beyondChance(started - good, started, 1 - this.target);
  }

  private closeStretch(): void {
    const { stretch, lastDownUntil } = this;
    this.stretch = undefined;
    if (!stretch || !this.isClearlyDown(stretch)) return;
    if (lastDownUntil !== null) {
      // A blip after a long good spell is no relapse: the two together still meet the SLO.
      const relapse = this.shortSince() && !this.causes.hasNewCause(lastDownUntil, stretch.until);
      this.longestFalseDawn = relapse ? Math.max(this.longestFalseDawn, stretch.from - lastDownUntil) : 0;
    }
    this.successWhileDown = stretch.good / stretch.started;
    this.endDowntime(stretch.until);
  }

  private endDowntime(until: number | null): void {
    this.lastDownUntil = until;
    this.since = { started: 0, good: 0 };
  }
}
