import { CONNECTION_FAILURE, REFUSED, TIMEOUT } from "../../fields/status.js";
import type { Path } from "../../kernel/problem.js";
import { CallSite, type Link, type Target } from "../engine/call-site.js";
import { type Outcome, statusOf } from "../engine/outcome.js";
import { CALLING, type RequestId } from "../engine/tables.js";
import type { World } from "../engine/world.js";
import { OpenCalls } from "../lineage/open-calls.js";

/** What a proxy answers when its own call ended like this. */
export function asHttp(outcome: Outcome): Outcome {
  const status = statusOf(outcome);
  const http = status === TIMEOUT ? 504 : status === REFUSED || status === CONNECTION_FAILURE ? 503 : status;
  return outcome - status + http;
}

/** Stacks two policies on one hop: each attempt of the outer layer is a whole call of the inner one. */
export class Relay implements Target {
  readonly inner: CallSite;
  private readonly world: World;
  private readonly openCalls: OpenCalls;

  constructor(world: World, innerPath: Path, innerLink: Link, innerIsProxy: boolean) {
    this.world = world;
    this.openCalls = world.part(OpenCalls);
    this.inner = new CallSite(world, innerPath, innerLink, (request, outcome) =>
      world.sites[world.requests.origin[request]].reply(request, innerIsProxy ? asHttp(outcome) : outcome),
    );
  }

  turnsAway(): boolean {
    return false;
  }

  admit(request: RequestId): void {
    const { requests, calls } = this.world;
    requests.phase[request] = CALLING;
    this.inner.open(request, request, calls.callerInstance[requests.call[request]], requests.instance[request]);
  }

  stop(request: RequestId): void {
    this.openCalls.abortAll(request);
  }

  // Only what reaches the network counts as an attempt at the service.
  expect(): void {}
  wasted(): void {}
}
