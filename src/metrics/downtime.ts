import { beyondChance } from "./chance.js";
import type { Span } from "./run.js";

/** The operations that started in one second of the run. */
export interface Second {
  /** Less than 1 only for the last one. */
  length: number;
  started: number;
  /** Succeeded within the SLO's latency. */
  good: number;
  /** Still under way, and still able to be good, when the run stopped. */
  undecided: number;
  /** Those of the undecided that have already taken far longer than a success does. */
  stalled: number;
  /** If most users of closed loops were waiting in vain as it ended, how many; else 0. They could start nothing. */
  blocked: number;
  /** Whether steady traffic was running, so that a gap between arrivals is not quiet time. */
  streaming: boolean;
  /** Whether any user was waiting, or due to resubmit, as it ended. */
  waiting: boolean;
}

interface Stretch {
  from: number;
  until: number;
  started: number;
  good: number;
}

export interface Verdict {
  /** Null where traffic was too thin to judge. */
  readonly downSeconds: number | null;
  readonly recovered: boolean | null;
  /** The end of the last downtime that chance does not explain. */
  readonly lastDownUntil: number | null;
  /** Whether no operation has been judged since then, so that `recovered` rests on silence. */
  readonly silentSince: boolean;
  readonly spans: readonly Span[];
}

const WINDOW_OPERATIONS = 20;
const LEAST_GOOD_SECONDS = 3;
/** Up to this share of healthy operations may look stalled. */
const STALLED_BY_CHANCE = 0.02;
const MOST_SPANS = 1000;

/** Turns the seconds of a run, in order, into effective downtime and a verdict on recovery. See docs/metrics.md. */
export class DowntimeJudge {
  /** When downtime beyond chance was first established; Infinity until then. */
  firstDownBy = Infinity;
  private readonly target: number;
  private readonly hasNewCause: (from: number, until: number) => boolean;
  private now = 0;
  private downSeconds = 0;
  /** The last time at which traffic was flowing or anyone was waiting. */
  private activeUntil = 0;
  private judgedAny = false;
  private wasDown = false;
  /** The run ends with operations piling up that have not yet had the time to count as bad. */
  private endsStalled = false;
  private window = emptyWindow(0);
  /** Down windows in a row. */
  private stretch: Stretch | undefined;
  private readonly spans: { from: number; until: number }[] = [];
  /** Since the end of the last stretch beyond chance. */
  private since = { started: 0, good: 0 };
  private lastDownUntil: number | null = null;
  private successWhileDown = 0;
  /** The longest good gap that ended in a relapse with nothing new to explain it. */
  private longestFalseDawn = 0;

  constructor(successTarget: number, hasNewCause: (from: number, until: number) => boolean) {
    this.target = successTarget;
    this.hasNewCause = hasNewCause;
  }

  add(second: Second): void {
    const { window } = this;
    this.now += second.length;
    const active = second.started > 0 || second.streaming || second.waiting;
    if (active) this.activeUntil = this.now;
    if (second.started === 0 && second.blocked > 0) {
      this.judgedAny = this.wasDown = true;
      this.markDown(this.now - second.length, this.now, second.length).started += second.blocked;
      return;
    }
    if (second.started === 0 && window.started === 0) {
      // Quiet time after a down window is down for as long as its users wait.
      if (this.wasDown && second.waiting) this.markDown(this.now - second.length, this.now, second.length);
      else if (second.streaming) window.seconds += second.length;
      if (window.seconds === 0) window.from = this.now;
      return;
    }
    if (active) {
      window.seconds += second.length;
      window.until = this.now;
    }
    window.started += second.started;
    window.good += second.good;
    window.undecided += second.undecided;
    window.stalled += second.stalled;
    if (window.started >= WINDOW_OPERATIONS) this.closeWindow(this.isDown(window.started));
  }

  finish(): Verdict {
    if (this.judgedAny && this.window.started > 0) this.closeShortWindow();

    this.closeStretch();
    const leastGoodSeconds = Math.min(LEAST_GOOD_SECONDS, this.now / 10);
    // Once everyone has gone home nothing can relapse, and a near miss has ended like any other downtime.
    if (this.now - this.activeUntil >= leastGoodSeconds) {
      this.longestFalseDawn = 0;
      if (this.fallsShort(this.since.good, this.since.started)) this.endDowntime(this.spans.at(-1)?.until ?? null);
    }
    const { downSeconds, lastDownUntil, spans } = this;
    const silentSince = this.since.started === 0;
    if (!this.judgedAny) return { downSeconds: null, recovered: null, lastDownUntil, silentSince, spans };
    const goodFor = lastDownUntil === null ? Infinity : this.now - lastDownUntil;
    const plainlyBetter = beyondChance(this.since.good, this.since.started, this.successWhileDown);
    const held = (goodFor >= leastGoodSeconds || plainlyBetter) && goodFor > this.longestFalseDawn && !this.endsStalled;

    const recovered = held && !this.fallsShort(this.since.good, this.since.started);
    return { downSeconds, recovered, lastDownUntil, silentSince, spans };
  }

  private fallsShort(good: number, started: number): boolean {
    return good < this.target * started - 1e-9;
  }

  /** Where undecided operations could tip it either way, the verdict before it stands: the slow ones end last. */
  private isDown(size: number): boolean {
    const { started, good, undecided } = this.window;
    if (!this.fallsShort(good, started)) return false;
    return this.wasDown || this.fallsShort(good + undecided + (size - started), size);
  }

  /** The last window may never fill. It changes the verdict only on evidence that would hold if it had. */
  private closeShortWindow(): void {
    const down = this.isDown(WINDOW_OPERATIONS);
    if (down || !this.wasDown || this.window.started >= WINDOW_OPERATIONS / 2) this.closeWindow(down);
  }

  private closeWindow(down: boolean): void {
    const { from, until, seconds, started, good, undecided, stalled } = this.window;
    if (!this.fallsShort(good, started)) this.endsStalled = false;
    else if (beyondChance(stalled, started, Math.max(1 - this.target, STALLED_BY_CHANCE))) this.endsStalled = true;
    this.judgedAny ||= started > undecided;
    this.wasDown = down;
    this.window = emptyWindow(this.now);
    if (!down) this.closeStretch();
    this.since.started += started - undecided;
    this.since.good += good;
    if (!down) return;
    const stretch = this.markDown(from, until, seconds);
    stretch.started += started - undecided;
    stretch.good += good;
    if (this.isClearlyDown(stretch)) this.firstDownBy = Math.min(this.firstDownBy, until);
  }

  private markDown(from: number, until: number, seconds: number): Stretch {
    this.downSeconds += seconds;
    const last = this.spans.at(-1);
    if (last && (last.until >= from || this.spans.length === MOST_SPANS)) last.until = until;
    else this.spans.push({ from, until });
    this.stretch ??= { from, until, started: 0, good: 0 };
    this.stretch.until = until;
    return this.stretch;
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
      const relapse =
        this.fallsShort(this.since.good, this.since.started) && !this.hasNewCause(lastDownUntil, stretch.until);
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

function emptyWindow(from: number): Stretch & { seconds: number; undecided: number; stalled: number } {
  return { from, until: from, seconds: 0, started: 0, good: 0, undecided: 0, stalled: 0 };
}
