import { PROCEED } from "../engine/outcome.js";
import type { Service } from "../engine/service.js";

/** One optimistically locked record, shared by all instances. */
export function installContention(service: Service): void {
  if (!service.spec.contention) return;
  const requests = service.world.requests.attach({ versionSeen: new Int32Array(0) });
  let version = 0;
  service.started.push((request) => {
    requests.versionSeen[request] = version;
  });
  service.commitChecks.push((request) => {
    if (requests.versionSeen[request] !== version) return 409;
    version = (version + 1) | 0;
    return PROCEED;
  });
}
