import { writeDuration } from "../../fields/units.js";
import { SECOND } from "../../kernel/time.js";
import type { Written } from "../overlay.js";
import { countOr } from "./envoy-limits.js";
import { envoyWaits, NO_RESPONSE, statusCodes } from "./envoy-retry.js";
import { nameOf, namespaceOf, resourcesOf, sameNamespace } from "./kubernetes.js";
import { linkerdRoutes } from "./linkerd-annotations.js";
import { heaviest, type ImportedRoute, type Importer, Notes, routeName } from "./route.js";
import type { Setting } from "./setting.js";
import { configDuration, distinctFailures, percentage, timeLimits, writeAttempts, writePercent } from "./values.js";

const OPEN = "the API leaves this to the implementation";

function retryOf(retry: Setting, notes: Notes): Written {
  if (!retry.present) {
    notes.add("assumed", retry, `no retries; ${OPEN}, and Istio retries failed connections twice`);
    return { attempts: 1 };
  }
  // Despite its name, it counts retries.
  const retries = retry.get("attempts");
  if (!retries.present) notes.add("assumed", retries, `2 retries, as in Istio; ${OPEN}`);
  const backoff = retry.get("backoff");
  const meaning = backoff.present
    ? "Envoy's base interval, as in Istio, so a wait can be shorter"
    : "Envoy's default waits";
  notes.add("assumed", backoff, `${meaning}; ${OPEN}`);
  const policy = {
    attempts: writeAttempts(countOr(retries, 2) + 1),
    on: distinctFailures([...statusCodes(retry.get("codes"), notes), ...NO_RESPONSE]),
    ...envoyWaits(backoff.read(configDuration) || undefined),
  };
  notes.leftovers(retry);
  return policy;
}

function budgetOf(policies: readonly Setting[], service: string, namespace: string | undefined, notes: Notes): Written {
  const constraint = policies
    .filter((policy) => sameNamespace(namespaceOf(policy), namespace))
    .filter((policy) =>
      policy
        .get("spec", "targetRefs")
        .items()
        .some((ref) => ref.get("name").text() === service),
    )
    .map((policy) => policy.get("spec", "retryConstraint"))
    .find(({ present }) => present);
  if (!constraint) return {};
  const [share, least] = [constraint.get("budget"), constraint.get("minRetryRate")];
  const budget = {
    kind: "ratio",
    ratio: writePercent(share.get("percent").read(percentage) ?? 20),
    window: writeDuration(share.get("interval").read(configDuration) ?? 10 * SECOND),
    floor: `${countOr(least.get("count"), 10)}/${writeDuration(least.get("interval").read(configDuration) ?? SECOND)}`,
  };
  for (const block of [constraint, share, least]) notes.leftovers(block);
  return { budget };
}

function readRoute(route: Setting, policies: readonly Setting[]): ImportedRoute[] {
  const namespace = namespaceOf(route);
  const rules = route.get("spec", "rules").items();
  return rules.flatMap((rule, index) => {
    const notes = new Notes();
    const backend = heaviest(rule.get("backendRefs"), (each) => countOr(each.get("weight"), 1), notes);
    if (!backend && !rule.has("retry") && !rule.has("timeouts")) return [];
    const target = backend?.get("name").text() ?? nameOf(route);
    const timeouts = rule.get("timeouts");
    const overall = timeouts.get("request");
    if (!overall.present) notes.add("assumed", overall, `no overall timeout under timeouts; ${OPEN}`);
    const policy = {
      ...timeLimits(timeouts.get("backendRequest").read(configDuration), overall.read(configDuration)),
      retry: retryOf(rule.get("retry"), notes),
      ...budgetOf(policies, target, backend?.get("namespace").text() ?? namespace, notes),
      proxy: true,
    };
    notes.leftovers(timeouts);
    notes.relatedLeftovers(rule);
    const name = routeName(nameOf(route), rule.get("name").text(), index, rules.length);
    return [{ system: "Gateway API", name, namespace, target, policy, notes: notes.all, at: rule.location }];
  });
}

export const importGateway: Importer = (documents) => {
  const policies = resourcesOf(documents, ["XBackendTrafficPolicy"]);
  const taken = new Set(linkerdRoutes(documents));
  return resourcesOf(documents, ["HTTPRoute"]).flatMap((route) => (taken.has(route) ? [] : readRoute(route, policies)));
};
