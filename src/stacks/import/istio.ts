import { flag, text } from "../../fields/values.js";
import type { Written } from "../overlay.js";
import { istio } from "../presets/meshes.js";
import { countOr } from "./envoy-limits.js";
import { envoyWaits, retriedFailures, warnOfUnretriedTimeout } from "./envoy-retry.js";
import { type Destination, hostOfRule, ruleFinder, ruleLimits } from "./istio-rule.js";
import { nameOf, namespaceOf, parseHost, resourcesOf, sameNamespace } from "./kubernetes.js";
import { heaviest, type ImportedRoute, type Importer, Notes, routeName } from "./route.js";
import { firstPresent, type Setting } from "./setting.js";
import { configDuration, isErrorCode, timeLimits, wholeNumber, writeAttempts } from "./values.js";

const SYSTEM = "Istio";
const DEFAULT_RETRY = istio.policy.retry;
const MESH_DEFAULT = "Istio's default of 2 retries, on failed connections only; the mesh config can change it";

/** `routes` is a route, then any that delegate to it, from which it inherits. */
function retryKeys(routes: readonly Setting[], notes: Notes): Written {
  const [timeout, retries] = ["timeout", "retries"].map((key) =>
    firstPresent(...routes.map((route) => route.get(key))),
  );
  const deadlineUs = timeout.read(configDuration);
  if (!retries.present) {
    notes.add("assumed", retries, MESH_DEFAULT);
    return { ...timeLimits(undefined, deadlineUs), retry: DEFAULT_RETRY };
  }
  // Despite its name, it counts retries.
  const attempts = countOr(retries.get("attempts"), 0) + 1;
  if (attempts === 1) {
    for (const unused of retries.unread) notes.add("warning", unused, "this has no effect unless attempts is above 0");
    return { ...timeLimits(undefined, deadlineUs), retry: { attempts } };
  }
  const retryOn = retries.get("retryOn");
  const words = retryOn.words();
  const on =
    words.length > 0 ? retriedFailures(retryOn, words.map(Number).filter(isErrorCode), false, notes) : DEFAULT_RETRY.on;
  if (words.length === 0) {
    notes.add(
      "warning",
      retryOn,
      "the default retries failed connections and gRPC UNAVAILABLE, but since 1.24 no HTTP 503",
    );
  }
  const perTry = retries.get("perTryTimeout");
  warnOfUnretriedTimeout(perTry, on, notes);
  const retry = {
    attempts: writeAttempts(attempts),
    on,
    ...envoyWaits(retries.get("backoff").read(configDuration) || undefined),
    ...(retries.get("retryIgnorePreviousHosts").read(flag) === false ? {} : { instance: "other" }),
  };
  notes.leftovers(retries);
  return { ...timeLimits(perTry.read(configDuration), deadlineUs), retry };
}

function destinationOf(route: Setting, namespace: string | undefined, notes: Notes): Destination | undefined {
  const written = heaviest(route.get("route"), (each) => countOr(each.get("weight"), 0), notes)?.get("destination");
  if (!written) return undefined;
  const host = parseHost(written.get("host").require(text), namespace);
  return { ...host, subset: written.get("subset").text(), port: written.get("port", "number").read(wholeNumber) };
}

interface Mesh {
  rulesFor(host: Destination): Setting[];
  readonly delegatingRoutes: readonly Setting[];
  readonly usedRules: Set<Setting>;
}

function readService(service: Setting, { rulesFor, delegatingRoutes, usedRules }: Mesh): ImportedRoute[] {
  const namespace = namespaceOf(service);
  const roots = delegatingRoutes.filter(
    (root) =>
      root.get("delegate", "name").text() === nameOf(service) &&
      sameNamespace(root.get("delegate", "namespace").text(), namespace),
  );
  const routes = service.get("spec", "http").items();
  return routes.flatMap((route, index) => {
    const notes = new Notes();
    const destination = destinationOf(route, namespace, notes);
    // A redirect, a direct response or a delegation calls nothing itself.
    if (!destination) return [];
    const [rule, ...outranked] = rulesFor(destination);
    usedRules.add(rule);
    const policy = {
      ...retryKeys([route, ...roots], notes),
      ...(rule && ruleLimits(rule, destination, notes)),
      proxy: true,
    };
    for (const other of outranked)
      notes.notModelled(other.get("metadata", "name"), `only the rule ${nameOf(rule)} is applied`);
    notes.notModelled(route.get("fault"), "write injected faults under faults");
    for (const key of ["mirror", "mirrors"]) notes.notModelled(route.get(key), "the mirrored load");
    notes.relatedLeftovers(route);
    const name = routeName(nameOf(service), route.get("name").text(), index, routes.length);
    return [
      { system: SYSTEM, name, namespace, target: destination.name, policy, notes: notes.all, at: route.location },
    ];
  });
}

/** A rule that no route here leads to still applies, with the retries that Istio makes by default. */
function readLoneRule(rule: Setting): ImportedRoute[] {
  const notes = new Notes();
  const host = hostOfRule(rule);
  const limits = ruleLimits(rule, host, notes);
  if (Object.keys(limits).length === 0 && notes.all.length === 0) return [];
  notes.add("assumed", rule.get("spec", "host"), `no VirtualService here routes to it, so ${MESH_DEFAULT}`);
  const policy = { retry: DEFAULT_RETRY, ...limits, proxy: true };
  const [name, namespace] = [nameOf(rule), namespaceOf(rule)];
  return [{ system: SYSTEM, name, namespace, target: host.name, policy, notes: notes.all, at: rule.location }];
}

export const importIstio: Importer = (documents) => {
  const rules = resourcesOf(documents, ["DestinationRule"], "istio.io");
  const services = resourcesOf(documents, ["VirtualService"], "istio.io");
  const mesh: Mesh = {
    rulesFor: ruleFinder(rules),
    delegatingRoutes: services
      .flatMap((each) => each.get("spec", "http").items())
      .filter((route) => route.has("delegate")),
    usedRules: new Set(),
  };
  const routes = services.flatMap((service) => readService(service, mesh));
  return [...routes, ...rules.filter((rule) => !mesh.usedRules.has(rule)).flatMap(readLoneRule)];
};
