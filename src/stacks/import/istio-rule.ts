import type { Written } from "../overlay.js";
import { concurrentRetries, countOr, outlierEjection, poolLimit, retryBudget } from "./envoy-limits.js";
import { type Host, namespaceOf, parseHost, sameNamespace } from "./kubernetes.js";
import type { Notes } from "./route.js";
import { firstPresent, type Setting } from "./setting.js";

export interface Destination extends Host {
  readonly subset?: string;
  readonly port?: number;
}

export function hostOfRule(rule: Setting): Host {
  return parseHost(rule.get("spec", "host").text() ?? "*", namespaceOf(rule));
}

/** Gives the DestinationRules that cover a host, the most specific first. */
export function ruleFinder(rules: readonly Setting[]): (host: Host) => Setting[] {
  const all = rules.map((rule) => ({ rule, host: hostOfRule(rule), pattern: rule.get("spec", "host").text() ?? "" }));
  const wildcards = all
    .filter(({ pattern }) => pattern.startsWith("*"))
    .sort((a, b) => b.pattern.length - a.pattern.length);
  return ({ name, namespace }) => {
    const fullName = name.includes(".") ? name : `${name}.${namespace ?? "default"}.svc.cluster.local`;
    const exact = all.filter(({ host }) => host.name === name && sameNamespace(host.namespace, namespace));
    const covering = exact.length > 0 ? exact : wildcards.filter(({ pattern }) => fullName.endsWith(pattern.slice(1)));
    return covering.map(({ rule }) => rule);
  };
}

/** A port's settings replace those around them whole. A subset's replace the rule's block by block. */
function policiesFor(rule: Setting, { subset, port }: Destination, notes: Notes): Setting[] {
  const subsets = rule.get("spec", "subsets").items();
  const own = subsets.find((each) => subset !== undefined && each.get("name").text() === subset);
  const sets = (policy: Setting): boolean =>
    ["connectionPool", "outlierDetection", "retryBudget"].some((key) => policy.has(key));
  for (const other of subset === undefined ? subsets : []) {
    if (sets(other.get("trafficPolicy")))
      notes.notModelled(other.get("name"), "this subset's own limits; the route names no subset");
  }
  return [...(own ? [own.get("trafficPolicy")] : []), rule.get("spec", "trafficPolicy")].map((policy) => {
    const ports = policy.get("portLevelSettings");
    if (port === undefined) notes.notModelled(ports, "the route names no port");
    return ports.items().find((each) => countOr(each.get("port", "number"), 0) === port) ?? policy;
  });
}

function outlierLimits(block: Setting, notes: Notes): Written {
  if (!block.present) return {};
  // The old field counts gateway errors, and switches the 5xx rule off.
  const old = countOr(block.get("consecutiveErrors"), 0);
  const streaks = {
    any5xx: countOr(block.get("consecutive5xxErrors"), old > 0 ? 0 : 5),
    gateway: countOr(block.get("consecutiveGatewayErrors"), old),
  };
  const ejection = outlierEjection(block, streaks, notes);
  notes.leftovers(block);
  return ejection;
}

/** The budget, bulkhead and ejection that a DestinationRule puts on a destination. */
export function ruleLimits(rule: Setting, destination: Destination, notes: Notes): Written {
  const policies = policiesFor(rule, destination, notes);
  const block = (key: string): Setting => firstPresent(...policies.map((policy) => policy.get(key)));
  const [tcp, http] = [block("connectionPool").get("tcp"), block("connectionPool").get("http")];
  // In Istio 0 means the default, and the defaults are unlimited.
  const limitOf = (setting: Setting): number => countOr(setting, 0) || Infinity;
  const budget = firstPresent(block("retryBudget"), rule.get("spec", "trafficPolicy", "retryBudget"));
  const maxRetries = http.get("maxRetries");
  const least = countOr(budget.get("minRetryConcurrency"), 0) || 3;
  const pool = {
    connections: tcp.get("maxConnections"),
    pending: http.get("http1MaxPendingRequests"),
    requests: http.get("http2MaxRequests"),
    http2: http.get("h2UpgradePolicy").text() === "UPGRADE",
  };
  const limits = {
    ...(budget.present
      ? retryBudget(budget.get("percent"), least, budget.get("budgetInterval"), maxRetries, notes)
      : concurrentRetries(0, limitOf(maxRetries))),
    ...poolLimit(pool, limitOf, notes),
    ...outlierLimits(block("outlierDetection"), notes),
  };
  notes.leftovers(budget);
  notes.leftovers(tcp, ["tcpKeepalive", "idleTimeout", "maxConnectionDuration"]);
  notes.leftovers(http, ["maxRequestsPerConnection", "idleTimeout", "useClientProtocol"]);
  notes.notModelled(rule.get("spec", "workloadSelector"), "the rule is taken to cover every caller");
  for (const policy of policies) notes.relatedLeftovers(policy);
  return limits;
}
