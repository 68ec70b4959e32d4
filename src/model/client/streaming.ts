import type { Micros } from "../../kernel/time.js";
import type { Scenario } from "../scenario.js";
import { loadOf } from "../traffic/index.js";

/** Tells whether any client's traffic flows steadily at a time. It must be asked about rising times. */
export function streamingTest({ clients, duration }: Scenario): (atUs: Micros) => boolean {
  const streams = Object.values(clients)
    .flatMap(({ traffic }) => traffic.flatMap((source) => loadOf(source, duration).streams))
    .sort((a, b) => a.fromUs - b.fromUs);
  let begun = 0;
  let flowsUntilUs = 0;
  return (atUs) => {
    for (; begun < streams.length && streams[begun].fromUs <= atUs; begun++) {
      flowsUntilUs = Math.max(flowsUntilUs, streams[begun].untilUs);
    }
    return atUs < flowsUntilUs;
  };
}
