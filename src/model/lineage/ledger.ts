import { OK } from "../../fields/status.js";
import { NONE } from "../../kernel/rows.js";
import type { CallSpec } from "../call/spec.js";
import type { CallSite } from "../engine/call-site.js";
import { statusOf } from "../engine/outcome.js";
import type { RequestId } from "../engine/tables.js";
import type { World } from "../engine/world.js";
import { Identity } from "./identity.js";
import { Operations } from "./operations.js";
import { Records } from "./records.js";

export const NO_KEY = 0;
/** Stands in the key's place on the record that counts an effect's commits. */
const EFFECT = -1;
const [FAILED, COMMITTED] = [1, 2];

/** What has been committed for each user action or message, and under which idempotency keys. */
export class Ledger {
  readonly keys: Records;
  readonly requests: { key: Int32Array; keyRecord: Int32Array };
  private readonly identity: Identity;
  private readonly operations: Operations;
  private readonly ofOperation: { serial: Int32Array; marks: Uint8Array; firstRecord: Int32Array };
  private readonly ofCall: { key: Int32Array };
  private serial = NO_KEY;

  constructor(world: World) {
    this.identity = world.part(Identity);
    this.operations = world.part(Operations);
    this.keys = new Records(world.scenario.limits.inFlight, 2);
    this.requests = world.requests.attach({ key: new Int32Array(0), keyRecord: new Int32Array(0) });
    this.ofCall = world.calls.attach({ key: new Int32Array(0) });
    const { rows, ofRequest, opened, released } = this.operations;
    const own = rows.attach({ serial: new Int32Array(0), marks: new Uint8Array(0), firstRecord: new Int32Array(0) });
    this.ofOperation = own;
    let failedButCommitted = 0;

    opened.push((operation) => {
      own.serial[operation] = this.newKey();
      own.firstRecord[operation] = NONE;
    });
    world.operationEnded.push((root, outcome) => {
      if (statusOf(outcome) !== OK) own.marks[ofRequest.operation[root]] |= FAILED;
    });
    released.push((operation) => {
      if (own.marks[operation] === (FAILED | COMMITTED)) failedButCommitted++;
      own.marks[operation] = 0;
      for (let record = own.firstRecord[operation]; record !== NONE; record = this.keys.nextOfIntent[record]) {
        this.keys.remove(record);
      }
    });
    world.reporters.push(({ metrics }) => {
      const stillHeld = own.marks.filter((marks) => marks === (FAILED | COMMITTED)).length;
      metrics.failedButCommitted = failedButCommitted + stillHeld;
    });
  }

  /** Puts keys on a hop's requests. Its outermost layer makes them, and the layers under it pass them on. */
  issueKeys(scope: CallSpec["idempotencyKey"], [outer, ...inner]: readonly CallSite[]): void {
    const { ofCall, requests } = this;
    outer.opened.push((call, parent) => {
      if (scope === "once") ofCall.key[call] = 1;
      else if (scope === "per-call") ofCall.key[call] = this.newKey();
      else if (scope !== "per-submission") ofCall.key[call] = NO_KEY;
      else ofCall.key[call] = this.ofOperation.serial[this.operations.ofRequest.operation[parent]];
    });
    outer.sent.push((call, request) => {
      requests.key[request] = scope === "per-attempt" && inner.length > 0 ? this.newKey() : ofCall.key[call];
    });
    for (const site of inner) {
      site.opened.push((call, parent) => {
        ofCall.key[call] = requests.key[parent];
      });
      site.sent.push((call, request) => {
        requests.key[request] = ofCall.key[call];
      });
    }
  }

  keyRecord(request: RequestId): number {
    return this.recordFor(request, this.requests.key[request]);
  }

  /** Returns whether the same effect had been committed before. */
  commit(request: RequestId): boolean {
    const { rows, ofRequest } = this.operations;
    this.ofOperation.marks[rows.owner[ofRequest.operation[request]]] |= COMMITTED;
    const effect = this.recordFor(request, EFFECT);
    return this.keys.running[effect]++ > 0;
  }

  private newKey(): number {
    this.serial = (this.serial % 0x7fffffff) + 1;
    return this.serial;
  }

  private recordFor(request: RequestId, key: number): number {
    const intent = this.operations.rows.intent[this.operations.ofRequest.operation[request]];
    const identity = this.identity.ofRequest.identity[request];
    const found = this.keys.find(intent, identity, key);
    if (found !== NONE) return found;
    const record = this.keys.add(intent, identity, key, this.ofOperation.firstRecord[intent]);
    this.ofOperation.firstRecord[intent] = record;
    return record;
  }
}
