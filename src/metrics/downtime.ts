import { beyondChance } from "./chance.js";
import { fallsShort, type Recovery, type RecoveryJudge, type Stretch } from "./recovery.js";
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

export interface Verdict extends Recovery {
  /** Null where traffic was too thin to judge; the rest then means nothing. */
  readonly downSeconds: number | null;
  readonly spans: readonly Span[];
}

const WINDOW_OPERATIONS = 20;
/** Up to this share of healthy operations may look stalled. */
const STALLED_BY_CHANCE = 0.02;
const MOST_SPANS = 1000;

/** Gathers the seconds of a run, in order, into windows, and adds up those that are down. See docs/metrics.md. */
export class DowntimeJudge {
  readonly recovery: RecoveryJudge;
  private readonly target: number;
  private now = 0;
  private downSeconds = 0;
  /** The last time at which traffic was flowing or anyone was waiting. */
  private activeUntil = 0;
  private judgedAny = false;
  private wasDown = false;
  /** The run ends with operations piling up that have not yet had the time to count as bad. */
  private endsStalled = false;
  private window = emptyWindow();
  private readonly spans: { from: number; until: number }[] = [];

  constructor(successTarget: number, recovery: RecoveryJudge) {
    this.target = successTarget;
    this.recovery = recovery;
  }

  add(second: Second): void {
    const { window } = this;
    const from = this.now;
    this.now += second.length;
    const active = second.started > 0 || second.streaming || second.waiting;
    if (active) this.activeUntil = this.now;
    // Quiet time after a down window is down for as long as its users wait.
    const stillDown = window.started === 0 && this.wasDown && second.waiting;
    if (second.started === 0 && (second.blocked > 0 || stillDown)) {
      if (window.started > 0) this.closeWindow(fallsShort(window.good, window.started, this.target));
      this.judgedAny = true;
      this.record({ from, until: this.now, started: second.blocked, good: 0 }, second.length, true);
    } else if (window.started + second.started > 0 ? active : second.streaming) {
      if (window.seconds === 0) window.from = from;
      window.seconds += second.length;
      window.until = this.now;
      window.started += second.started;
      window.good += second.good;
      window.undecided += second.undecided;
      window.stalled += second.stalled;
      if (window.started >= WINDOW_OPERATIONS) this.closeWindow(this.isDown(window.started));
    }
  }

  finish(): Verdict {
    if (this.judgedAny && this.window.started > 0) this.closeShortWindow();
    const recovery = this.recovery.finish(this.now, this.now - this.activeUntil);
    const recovered = recovery.recovered && !this.endsStalled;
    return { ...recovery, recovered, downSeconds: this.judgedAny ? this.downSeconds : null, spans: this.spans };
  }

  /** Where undecided operations could tip it either way, the verdict before it stands: the slow ones end last. */
  private isDown(size: number): boolean {
    const { started, good, undecided } = this.window;
    if (!fallsShort(good, started, this.target)) return false;
    return this.wasDown || fallsShort(good + undecided + (size - started), size, this.target);
  }

  /** The last window may never fill. It changes the verdict only on evidence that would hold if it had. */
  private closeShortWindow(): void {
    const down = this.isDown(WINDOW_OPERATIONS);
    if (down || !this.wasDown || this.window.started >= WINDOW_OPERATIONS / 2) this.closeWindow(down);
  }

  private closeWindow(down: boolean): void {
    const { from, until, seconds, started, good, undecided, stalled } = this.window;
    if (!fallsShort(good, started, this.target)) this.endsStalled = false;
    else if (beyondChance(stalled, started, Math.max(1 - this.target, STALLED_BY_CHANCE))) this.endsStalled = true;
    this.judgedAny ||= started > undecided;
    this.window = emptyWindow();
    this.record({ from, until, started: started - undecided, good }, seconds, down);
  }

  private record(stretch: Stretch, seconds: number, down: boolean): void {
    this.wasDown = down;
    this.recovery.add(stretch, down);
    if (!down) return;
    this.downSeconds += seconds;
    const { from, until } = stretch;
    const last = this.spans.at(-1);
    if (last && (last.until >= from || this.spans.length === MOST_SPANS)) last.until = Math.max(last.until, until);
    else this.spans.push({ from, until });
  }
}

function emptyWindow(): Stretch & { seconds: number; undecided: number; stalled: number } {
  return { from: 0, until: 0, seconds: 0, started: 0, good: 0, undecided: 0, stalled: 0 };
}
