import { OK } from "../../fields/status.js";
import {
  converted,
  defaulted,
  either,
  type Field,
  isMapping,
  mapping,
  readField,
  type ValueOf,
} from "../../fields/structure.js";
import { flag, oneOf, orNever, positiveDuration } from "../../fields/values.js";
import { NONE } from "../../kernel/rows.js";
import { PROCEED, statusOf } from "../engine/outcome.js";
import type { Service } from "../engine/service.js";
import { Ledger, NO_KEY } from "../lineage/ledger.js";

const settings = mapping({
  keyLifetime: defaulted(orNever(positiveDuration), "24h", "How long a committed idempotency key is remembered."),
  whileRunning: defaulted(
    oneOf(["conflict", "run"]),
    "conflict",
    "For a key whose first request is still running: answer 409, or run again, as code that only checks a cache does.",
  ),
});
type SideEffectSpec = ValueOf<typeof settings>;

const switchedOn = converted(flag, (on) => (on ? (readField(settings, {}).value as SideEffectSpec) : null));

export const sideEffectField: Field<SideEffectSpec | null> = either<SideEffectSpec | null>([flag, settings], (input) =>
  isMapping(input) || input === null ? settings : switchedOn,
);

/** Commits on success whether or not the caller hears of it, and honours idempotency keys. */
export function installSideEffect(service: Service): void {
  const { world, spec } = service;
  if (!spec.sideEffect) return;
  const { keyLifetime, whileRunning } = spec.sideEffect;
  const ledger = world.part(Ledger);
  const { keys, requests } = ledger;
  const deduplicated = { name: "deduplicated", count: 0 };
  let [commits, duplicates] = [0, 0];

  service.workerScreens.push({
    tally: deduplicated,
    check(request) {
      const key = requests.key[request] === NO_KEY ? NONE : ledger.keyRecord(request);
      requests.keyRecord[request] = key;
      if (key === NONE) return PROCEED;
      if (world.queue.nowUs < keys.rememberedUntilUs[key]) return OK;
      if (keys.running[key] > 0 && whileRunning === "conflict") return 409;
      keys.running[key]++;
      return PROCEED;
    },
  });
  service.finished.push((request, _, outcome) => {
    const key = requests.keyRecord[request];
    if (key !== NONE) keys.running[key]--;
    if (statusOf(outcome) !== OK) return;
    if (key !== NONE) keys.rememberedUntilUs[key] = world.queue.nowUs + keyLifetime;
    commits++;
    if (ledger.commit(request)) duplicates++;
  });
  world.reporters.push(({ metrics }) => {
    const prefix = service.path.join(".");
    metrics[`${prefix}.commits`] = commits;
    metrics[`${prefix}.duplicates`] = duplicates;
    metrics[`${prefix}.deduplicated`] = deduplicated.count;
    metrics.duplicates = (metrics.duplicates ?? 0) + duplicates;
  });
}
