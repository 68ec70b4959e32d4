import { CANCELLED } from "../../fields/status.js";
import { NONE } from "../../kernel/rows.js";
import type { CallSite } from "../engine/call-site.js";
import type { Service } from "../engine/service.js";
import type { CallId, RequestId } from "../engine/tables.js";
import type { World } from "../engine/world.js";

/** Knows which calls each request has open, so that stopping a request can stop them too. */
export class OpenCalls {
  /** Sites whose calls are not left running when the request that made them is over. */
  readonly cancelsLeftovers = new Set<CallSite>();
  private readonly requests: { firstCall: Int32Array };
  private readonly calls: { parent: Int32Array; site: Int32Array; next: Int32Array; previous: Int32Array };
  private readonly sites: CallSite[] = [];

  constructor(world: World) {
    const column = (): Int32Array => new Int32Array(0);
    const requests = world.requests.attach({ firstCall: column() });
    const calls = world.calls.attach({ parent: column(), site: column(), next: column(), previous: column() });
    [this.requests, this.calls] = [requests, calls];

    const hasNoCalls = (request: RequestId): void => {
      requests.firstCall[request] = NONE;
    };
    world.rootOpened.push(hasNoCalls);
    world.requestClosed.push((request) => this.detach(request, false));
    world.onEverySite((site) => {
      const siteIndex = this.sites.push(site) - 1;
      site.sent.push((_, request) => hasNoCalls(request));
      site.opened.push((call, parent) => {
        const first = requests.firstCall[parent];
        calls.parent[call] = parent;
        calls.site[call] = siteIndex;
        calls.next[call] = first;
        calls.previous[call] = NONE;
        if (first !== NONE) calls.previous[first] = call;
        requests.firstCall[parent] = call;
      });
      site.closed.push((call) => this.unlink(call));
    });
  }

  /** Needed wherever a request of this service can be stopped. */
  enableStopping(service: Service): void {
    service.abortCalls = (request) => this.abortAll(request);
  }

  abortAll(request: RequestId): void {
    this.detach(request, true);
  }

  private unlink(call: CallId): void {
    const { parent, next, previous } = this.calls;
    if (parent[call] === NONE) return;
    if (previous[call] === NONE) this.requests.firstCall[parent[call]] = next[call];
    else next[previous[call]] = next[call];
    if (next[call] !== NONE) previous[next[call]] = previous[call];
  }

  // The list is taken first, because aborting one call can end the request and free its row.
  private detach(request: RequestId, abortAll: boolean): void {
    const { calls } = this;
    let call = this.requests.firstCall[request];
    this.requests.firstCall[request] = NONE;
    while (call !== NONE) {
      const following = calls.next[call];
      const site = this.sites[calls.site[call]];
      calls.parent[call] = NONE;
      if (abortAll || this.cancelsLeftovers.has(site)) site.abort(call, CANCELLED);
      call = following;
    }
  }
}
