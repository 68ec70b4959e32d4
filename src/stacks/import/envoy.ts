import { writeDuration } from "../../fields/units.js";
import { flag } from "../../fields/values.js";
import { type Micros, SECOND } from "../../kernel/time.js";
import type { Written } from "../overlay.js";
import { clusterLimits, DEFAULT_CLUSTER_LIMITS } from "./envoy-cluster.js";
import { countOr } from "./envoy-limits.js";
import { envoyWaits, retriedFailures, statusCodes, warnOfUnretriedTimeout } from "./envoy-retry.js";
import { isResource } from "./kubernetes.js";
import { heaviest, type ImportedRoute, type Importer, Notes, routeName } from "./route.js";
import { firstPresent, type Setting } from "./setting.js";
import { configDuration, type Failure, timeLimits, writeAttempts } from "./values.js";

const SYSTEM = "Envoy";
const DEFAULT_TIMEOUT_US = 15 * SECOND;
const CLUSTER_MARKS = ["circuitBreakers", "outlierDetection", "connectTimeout", "loadAssignment", "edsClusterConfig"];

interface Found {
  readonly hosts: Setting[];
  readonly clusters: Map<string, Setting[]>;
}

/** By shape and at any depth, since bootstrap files, xDS resources and config dumps all nest them differently. */
function search(setting: Setting, found: Found): void {
  if (setting.has("routes") && (setting.has("domains") || /^virtual_?hosts$/i.test(String(setting.path.at(-2))))) {
    found.hosts.push(setting);
  } else if (setting.has("name") && CLUSTER_MARKS.some((key) => setting.has(key))) {
    const name = String(setting.get("name").value);
    found.clusters.set(name, [...(found.clusters.get(name) ?? []), setting]);
  } else for (const child of setting.children) search(child, found);
}

function limitsOf([cluster, ...namesakes]: readonly Setting[], notes: Notes): Written {
  const rival = namesakes.find(({ value }) => JSON.stringify(value) !== JSON.stringify(cluster.value));
  rival?.get("name").fail("another cluster has this name and other settings. Import one proxy's files at a time");
  return clusterLimits(cluster, notes);
}

function retriedBy(policy: Setting, grpcRoute: boolean, notes: Notes): Failure[] {
  const retryOn = policy.get("retryOn");
  const list = policy.get("retriableStatusCodes");
  const listed = retryOn.words().includes("retriable-status-codes");
  if (list.present && !listed)
    notes.add("warning", list, "this has no effect without retriable-status-codes in retry_on");
  if (retryOn.words().length === 0) notes.add("warning", policy, "without retry_on, Envoy retries nothing");
  return retriedFailures(retryOn, listed ? statusCodes(list, notes) : [], grpcRoute, notes);
}

function waitsOf(policy: Setting, notes: Notes): Written {
  const backOff = policy.get("retryBackOff");
  const baseUs = backOff.present ? backOff.get("baseInterval").require(configDuration) : undefined;
  const waits = envoyWaits(baseUs, backOff.get("maxInterval").read(configDuration));
  notes.leftovers(backOff);
  const rateLimited = policy.get("rateLimitedRetryBackOff");
  if (!rateLimited.present) return waits;
  notes.add("assumed", rateLimited.get("resetHeaders"), "the scenario's Retry-After stands for these headers");
  notes.notModelled(rateLimited.get("maxInterval"), "a longer wait than this is still obeyed");
  notes.leftovers(rateLimited);
  return { ...waits, retryAfter: { kind: "jitter", spread: "50%" } };
}

function retryKeys(route: Setting, host: Setting, deadlineUs: Micros, notes: Notes): Written {
  // A route's policy replaces its virtual host's whole.
  const [policy, hedge] = ["retryPolicy", "hedgePolicy"].map((key) =>
    firstPresent(route.get("route", key), host.get(key)),
  );
  if (!policy.present) {
    notes.notModelled(hedge, "it does nothing without a retry policy");
    return timeLimits(undefined, deadlineUs);
  }
  const on = retriedBy(policy, route.get("match").has("grpc"), notes);
  const attempts = countOr(policy.get("numRetries"), 1) + 1;
  const waits = waitsOf(policy, notes);
  const perTry = policy.get("perTryTimeout");
  let perTryUs = perTry.read(configDuration) ?? 0;
  if (deadlineUs > 0 && perTryUs >= deadlineUs) {
    notes.add("warning", perTry, "Envoy ignores this, since the route's timeout is no longer");
    perTryUs = 0;
  }
  const predicates = policy.get("retryHostPredicate").items();
  const others = predicates.filter((predicate) => !/previous_?hosts/i.test(JSON.stringify(predicate.value)));
  for (const predicate of others) notes.notModelled(predicate);
  const hedges = hedge.get("hedgeOnPerTryTimeout").read(flag);
  notes.leftovers(hedge);
  notes.leftovers(policy, ["hostSelectionRetryMaxAttempts"]);

  if (on.length === 0 || attempts === 1) return timeLimits(perTryUs, deadlineUs);
  if (hedges && perTryUs > 0) {
    notes.notModelled(hedge, "the backoff before each copy");
    return { ...timeLimits(undefined, deadlineUs), hedge: { after: writeDuration(perTryUs), attempts, on } };
  }
  if (perTryUs > 0) warnOfUnretriedTimeout(perTry, on, notes);
  const instance = others.length < predicates.length ? { instance: "other" } : {};
  return {
    ...timeLimits(perTryUs, deadlineUs),
    retry: { attempts: writeAttempts(attempts), on, ...waits, ...instance },
  };
}

function readRoute(route: Setting, host: Setting, name: string, { clusters }: Found): ImportedRoute {
  const notes = new Notes();
  const action = route.get("route");
  const weighted = heaviest(
    action.get("weightedClusters", "clusters"),
    (each) => countOr(each.get("weight"), 0),
    notes,
  );
  const clusterName = weighted?.get("name") ?? action.get("cluster");
  const target = clusterName.text() ?? "upstream";
  const keys = retryKeys(route, host, action.get("timeout").read(configDuration) ?? DEFAULT_TIMEOUT_US, notes);
  const cluster = clusters.get(target);
  if (!cluster)
    notes.add("assumed", clusterName, "the cluster is not in these files, so it has Envoy's default limits");
  const limits = cluster ? limitsOf(cluster, notes) : DEFAULT_CLUSTER_LIMITS;
  notes.notModelled(action.get("requestMirrorPolicies"), "the mirrored load");
  notes.notModelled(action.get("maxStreamDuration"));
  for (const block of [action, host]) notes.relatedLeftovers(block);
  const policy = { retry: { attempts: 1 }, ...keys, ...limits, proxy: true };
  return {
    system: SYSTEM,
    name,
    namespace: host.get("name").text(),
    target,
    policy,
    notes: notes.all,
    at: route.location,
  };
}

function readLoneCluster(name: string, namesakes: readonly Setting[]): ImportedRoute {
  const [cluster] = namesakes;
  const notes = new Notes();
  notes.add("assumed", cluster.get("name"), "no route to this cluster is in these files, so nothing is retried");
  const policy = { retry: { attempts: 1 }, ...limitsOf(namesakes, notes), proxy: true };
  return { system: SYSTEM, name, target: name, policy, notes: notes.all, at: cluster.location };
}

export const importEnvoy: Importer = (documents) => {
  const found: Found = { hosts: [], clusters: new Map() };
  for (const document of documents) if (!isResource(document)) search(document, found);
  const routes = found.hosts.flatMap((host) => {
    const all = host.get("routes").items();
    return all.flatMap((route, index) => {
      if (!route.get("route").present) return [];
      const name =
        route.get("name").text() ?? routeName(host.get("name").text() ?? "route", undefined, index, all.length);
      return [readRoute(route, host, name, found)];
    });
  });
  const called = new Set(routes.map(({ target }) => target));
  const alone = [...found.clusters].filter(
    ([name, [cluster]]) => !called.has(name) && (cluster.has("circuitBreakers") || cluster.has("outlierDetection")),
  );
  return [...routes, ...alone.map(([name, namesakes]) => readLoneCluster(name, namesakes))];
};
