import { NONE, Rows } from "../../kernel/rows.js";
import { type Listener, notify } from "../engine/hooks.js";
import { OPERATING } from "../engine/tables.js";
import type { World } from "../engine/world.js";

class OperationRows extends Rows {
  readonly supply = this.newSupply();
  /** Requests, calls and later operations that lead back to it; 0 for a free row. */
  holders = new Int32Array(0);
  /** The first operation for the same user action or message, which may be itself. */
  intent = new Int32Array(0);
  /** For a message or a delivery, the operation that published it or the message itself; otherwise itself. */
  owner = new Int32Array(0);
}

/**
 * A row for each root, which lasts as long as anything that it caused. Abandoned work outlives its operation, so
 * this is the only safe home for state that all of an operation's layers share.
 */
export class Operations {
  readonly rows: OperationRows;
  readonly ofRequest: { operation: Int32Array };
  readonly ofCall: { operation: Int32Array };
  /** (operation, root) */
  readonly opened: Listener[] = [];
  /** (operation): nothing can happen on its behalf any more */
  readonly released: Listener[] = [];

  constructor(world: World) {
    const rows = new OperationRows(world.scenario.limits.inFlight, 4);
    const requests = world.requests.attach({ operation: new Int32Array(0) });
    const calls = world.calls.attach({ operation: new Int32Array(0) });
    [this.rows, this.ofRequest, this.ofCall] = [rows, requests, calls];

    world.rootOpened.push((root, continues) => {
      const operation = rows.supply.open();
      rows.holders[operation] = 1;
      rows.intent[operation] = continues === NONE ? operation : this.hold(rows.intent[requests.operation[continues]]);
      const ownsItself = continues === NONE || world.requests.phase[continues] === OPERATING;
      rows.owner[operation] = ownsItself ? operation : this.hold(rows.owner[requests.operation[continues]]);
      requests.operation[root] = operation;
      notify(this.opened, operation, root);
    });
    world.requestClosed.push((request) => this.release(requests.operation[request]));
    world.onEverySite((site) => {
      site.opened.push((call, parent) => {
        calls.operation[call] = this.hold(requests.operation[parent]);
      });
      site.sent.push((call, request) => {
        requests.operation[request] = this.hold(calls.operation[call]);
      });
      site.closed.push((call) => this.release(calls.operation[call]));
    });
  }

  private hold(operation: number): number {
    this.rows.holders[operation]++;
    return operation;
  }

  private release(operation: number): void {
    const { rows } = this;
    if (--rows.holders[operation] > 0) return;
    notify(this.released, operation);
    rows.supply.close(operation);
    if (rows.owner[operation] !== operation) this.release(rows.owner[operation]);
    if (rows.intent[operation] !== operation) this.release(rows.intent[operation]);
  }
}
