import type { Path } from "../../kernel/problem.js";
import { mix } from "../../kernel/random.js";
import { NONE } from "../../kernel/rows.js";
import type { RequestId } from "../engine/tables.js";
import type { World } from "../engine/world.js";

/**
 * Says what each request is for: one user action or message, reached by one way through the graph. Retries and
 * resubmissions share it, so a choice that is made from it comes out the same each time.
 */
export class Identity {
  readonly ofRequest: { identity: Int32Array };
  private readonly world: World;

  constructor(world: World) {
    this.world = world;
    const requests = world.requests.attach({ identity: new Int32Array(0) });
    const calls = world.calls.attach({ identity: new Int32Array(0) });
    this.ofRequest = requests;
    let roots = 0;
    world.rootOpened.push((root, continues) => {
      requests.identity[root] = continues === NONE ? ++roots : requests.identity[continues];
    });
    world.onEverySite((site) => {
      const salt = this.salt(site.path);
      site.opened.push((call, parent) => {
        calls.identity[call] = mix(requests.identity[parent], (salt + world.calls.targetInstance[call]) | 0);
      });
      site.sent.push((call, request) => {
        requests.identity[request] = calls.identity[call];
      });
    });
  }

  /** Draws a whole number below `TICKETS` for a request: the same for all with its identity. */
  lottery(name: Path): (request: RequestId) => number {
    const salt = this.salt([...name, "lottery"]);
    const requests = this.ofRequest;
    return (request) => mix(requests.identity[request], salt) >>> 2;
  }

  private salt(name: Path): number {
    return (this.world.random([...name, "identity"])() * 2 ** 32) | 0;
  }
}

/** A ticket below share × TICKETS comes up with that chance. */
export const TICKETS = 2 ** 30;
