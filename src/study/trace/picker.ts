import { OK } from "../../fields/status.js";
import { NONE } from "../../kernel/rows.js";
import type { Micros } from "../../kernel/time.js";
import { Relay } from "../../model/call/relay.js";
import { Users } from "../../model/client/users.js";
import type { World } from "../../model/engine/world.js";
import { Operations } from "../../model/lineage/operations.js";
import { COMPLETED } from "../../model/queues/broker.js";
import type { PickedAs } from "./story.js";

/** Operations and messages share one numbering, in the order in which they start, so a second run can find them. */
export function onSubjectStarted(world: World, listener: (serial: number, root: number, source: Source) => void): void {
  let serial = 0;
  for (const client of world.part(Users).clients) {
    const source: Source = { kind: "operation", name: String(client.path[1]) };
    client.operationStarted.push((root) => listener(++serial, root, source));
  }
  const queues = Object.keys(world.scenario.queues).map((name): Source => ({ kind: "message", name }));
  world.messageAdmitted.push((message, queue) => listener(++serial, message, queues[queue]));
}

export interface Source {
  readonly kind: "operation" | "message";
  readonly name: string;
}

export interface Pick {
  readonly pickedAs: PickedAs[];
  readonly attempts: number;
}

const [UNDER_WAY, SUCCEEDED, FAILED] = [1, 2, 3];

/** The best candidate so far for one role. Of equals, the earliest wins. */
class Best {
  serial = NONE;
  attempts = 0;
  private score = -Infinity;

  offer(score: number, serial: number, attempts: number): void {
    if (score < this.score || (score === this.score && serial > this.serial)) return;
    this.score = score;
    this.serial = serial;
    this.attempts = attempts;
  }
}

class Candidates {
  readonly slowestSuccess = new Best();
  readonly slowestFailure = new Best();
  readonly firstFailure = new Best();
  readonly mostAttempts = new Best();
  readonly oldestUnfinished = new Best();

  roles(): [PickedAs, Best][] {
    return [
      ["slowest", this.slowestSuccess.serial === NONE ? this.slowestFailure : this.slowestSuccess],
      ["failed", this.firstFailure],
      ["most-attempts", this.mostAttempts],
      ["unfinished", this.oldestUnfinished],
    ];
  }
}

/**
 * Watches a run and picks the operations and messages worth telling. Each is judged once nothing more can happen on
 * its behalf, and is then forgotten. Call what it returns when the run has stopped.
 */
export function pickSubjects(world: World): () => Map<number, Pick> {
  const { queue } = world;
  const { rows, ofRequest, ofCall, opened, released } = world.part(Operations);
  const own = rows.attach({
    serial: new Float64Array(0),
    isMessage: new Uint8Array(0),
    state: new Uint8Array(0),
    /** While under way, when it started; afterwards, how long it took. */
    timeUs: new Float64Array(0),
    attempts: new Float64Array(0),
  });
  const candidates = [new Candidates(), new Candidates()];

  function judge(row: number): void {
    const state = own.state[row];
    if (state === 0) return;
    const [best, serial, attempts] = [candidates[own.isMessage[row]], own.serial[row], own.attempts[row]];
    const tookUs: Micros = state === UNDER_WAY ? queue.nowUs - own.timeUs[row] : own.timeUs[row];
    if (attempts > 1) best.mostAttempts.offer(attempts, serial, attempts);
    if (state === SUCCEEDED) best.slowestSuccess.offer(tookUs, serial, attempts);
    else if (state === FAILED) {
      best.slowestFailure.offer(tookUs, serial, attempts);
      best.firstFailure.offer(0, serial, attempts);
    } else if (tookUs > world.scenario.slo.latency) best.oldestUnfinished.offer(0, serial, attempts);
    own.state[row] = 0;
  }

  function end(root: number, succeeded: boolean): void {
    const row = ofRequest.operation[root];
    own.state[row] = succeeded ? SUCCEEDED : FAILED;
    own.timeUs[row] = queue.nowUs - own.timeUs[row];
  }

  opened.push((row) => {
    own.isMessage[row] = own.attempts[row] = 0;
  });
  onSubjectStarted(world, (serial, root, { kind }) => {
    const row = ofRequest.operation[root];
    own.serial[row] = serial;
    own.isMessage[row] = kind === "message" ? 1 : 0;
    own.state[row] = UNDER_WAY;
    own.timeUs[row] = queue.nowUs;
  });
  world.rootOpened.push((_, continues) => {
    const row = continues === NONE ? NONE : ofRequest.operation[continues];
    if (row !== NONE && own.isMessage[row] === 1 && own.state[row] === UNDER_WAY) own.attempts[row]++;
  });
  for (const site of world.sites) {
    if (!(site.link.target instanceof Relay)) site.sent.push((call) => void own.attempts[ofCall.operation[call]]++);
  }
  world.operationEnded.push((root, outcome) => end(root, outcome === OK));
  world.messageEnded.push((message, fate) => end(message, fate === COMPLETED));
  released.push(judge);

  return () => {
    for (let row = 0; row < rows.highWater; row++) judge(row);
    const picks = new Map<number, Pick>();
    for (const [role, { serial, attempts }] of candidates.flatMap((each) => each.roles())) {
      if (serial !== NONE) picks.set(serial, { attempts, pickedAs: [...(picks.get(serial)?.pickedAs ?? []), role] });
    }
    return picks;
  };
}
