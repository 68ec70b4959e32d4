import { InputError } from "../../input/error.js";
import { safeText, sections } from "../../report/terminal/text.js";
import { shellCommand } from "../../run/replay.js";
import type { Action } from "../command.js";
import { writeNew } from "../files.js";

const STARTER = `# A service slows down for 20 s. Does its caller's retry policy let it come back?
# Replace the figures with those on your dashboards. Durations and rates need a unit.
version: 1
duration: 3m # how much time is simulated

# Users count as down while less than this share of operations succeeds within this time.
slo: { success: 90%, latency: 2s }

clients:
  web:
    instances: 4 # each has its own budgets and breakers
    traffic:
      - { kind: poisson, rate: 300/s }
    calls:
      api: # the service that is called
        timeout: 500ms # for each attempt
        retry:
          attempts: 3 # the first attempt and two retries
          backoff: { kind: exponential, base: 100ms, cap: 5s }
          jitter: full
        # Retries stop once they come to a tenth of the recent requests.
        budget: { kind: ratio, ratio: 10%, floor: 1/s }

services:
  api:
    instances: 2
    workers: 20 # requests that each instance serves at once
    latency: { kind: lognormal, p50: 50ms, p99: 250ms }
    queue: { limit: 1000 } # one more gets a 503
    # A service can have calls of its own, written like the client's.

faults:
  # Other kinds include outage, blackhole and errors.
  - { kind: slowdown, target: api, at: 30s, for: 20s, factor: 5 }

# \`retrystorm check\` fails unless each of these holds in ten seeds. \`retrystorm list metrics\` gives the names.
expect:
  - recovered == 1
  - effectiveDowntime < 45s
  - amplification <= 1.2

# A variant changes the scenario by path. \`retrystorm compare\` runs them side by side.
variants:
  no-budget:
    clients.web.calls.api.budget: none
    # The retries keep the service overloaded after the slowdown has ended.
    expect:
      - recovered == 0
`;

export const initCommand: Action = async ([file = "scenario.yaml"], _options, session) => {
  if (/\.json$/i.test(file)) throw InputError.at(file, "the starter is YAML, for its comments. Name it with .yaml");
  await writeNew(file, STARTER);
  const next = ["run", "compare", "check"].map(
    (command) => `  ${safeText(shellCommand(["retrystorm", command, file]))}`,
  );
  session.print(sections([`Wrote ${safeText(file)}. Try:`, next.join("\n")]));
};
