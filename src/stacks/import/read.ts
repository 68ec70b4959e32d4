import { readField } from "../../fields/structure.js";
import { InputError } from "../../input/error.js";
import { callerKeys } from "../../model/call/spec.js";
import { BUILT_IN_STRATEGIES } from "../../policy/strategies.js";
import { type ConfigText, documentsOf } from "./documents.js";
import { importEnvoy } from "./envoy.js";
import { importGateway } from "./gateway.js";
import { importGrpc } from "./grpc.js";
import { importIstio } from "./istio.js";
import { importServiceProfiles } from "./linkerd.js";
import { importLinkerdAnnotations } from "./linkerd-annotations.js";
import { importResilience4j } from "./resilience4j.js";
import { type ImportedRoute, type Importer, type ImportNote, RETRY_RELATED } from "./route.js";
import type { Setting } from "./setting.js";

const IMPORTERS: readonly Importer[] = [
  importIstio,
  importEnvoy,
  importServiceProfiles,
  importLinkerdAnnotations,
  importGateway,
  importGrpc,
  importResilience4j,
];

const NOTHING =
  "there is nothing to import here. What can be read, as YAML or JSON: Istio VirtualService (http routes) and " +
  "DestinationRule, Envoy routes and clusters, Linkerd ServiceProfile and annotations, Gateway API HTTPRoute, gRPC " +
  "service config, and Resilience4j application.yml";

export interface ImportedConfig {
  readonly routes: readonly ImportedRoute[];
  /** About resources that can change retries, and that no importer reads. */
  readonly notes: readonly ImportNote[];
}

function mentionsRetries(setting: Setting): boolean {
  return setting.children.some(
    (child) => (RETRY_RELATED.test(child.key) && !/timeout/i.test(child.key)) || mentionsRetries(child),
  );
}

/** An importer asks for the spec of each resource that it reads. */
function unreadResources(documents: readonly Setting[]): ImportNote[] {
  return documents.flatMap((resource) => {
    const spec = resource.unread.find(({ key }) => key === "spec");
    if (!spec) return [];
    const kind = resource.get("kind").value ?? "none";
    if (kind === "CustomResourceDefinition" || !mentionsRetries(spec)) return [];
    const message = "this resource has retry settings, and is not read";
    return [{ kind: "not modelled", field: `kind: ${kind}`, message, at: resource.location }];
  });
}

function countBy(routes: readonly ImportedRoute[], keyOf: (route: ImportedRoute) => string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of routes.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** Routes that share a name get their namespace before it, and failing that a number after it. */
function namedApart(routes: readonly ImportedRoute[]): ImportedRoute[] {
  const counts = countBy(routes, ({ name }) => name);
  const qualified = routes.map((route) => {
    const { name, namespace } = route;
    return namespace && counts.get(name) !== 1 ? { ...route, name: `${namespace}/${name}` } : route;
  });
  const stillShared = countBy(qualified, ({ name }) => name);
  const numbers = new Map<string, number>();
  return qualified.map((route) => {
    if (stillShared.get(route.name) === 1) return route;
    numbers.set(route.name, (numbers.get(route.name) ?? 0) + 1);
    return { ...route, name: `${route.name}/${numbers.get(route.name)}` };
  });
}

function withSharingNoted(routes: readonly ImportedRoute[]): ImportedRoute[] {
  const keyOf = ({ system, target }: ImportedRoute): string => `${system} ${target}`;
  const limited = routes.filter(({ policy }) => policy.budget || policy.bulkhead);
  const counts = countBy(limited, keyOf);
  return routes.map((route) => {
    const sharers = counts.get(keyOf(route)) ?? 0;
    const field = ["budget", "bulkhead"].filter((key) => route.policy[key]).join(" and ");
    if (sharers < 2 || field === "") return route;
    const message = `shared by ${sharers} routes to ${route.target}; here each call has its own`;
    return { ...route, notes: [...route.notes, { kind: "not modelled", field, message, at: route.at }] };
  });
}

/** Throws if the model would not accept a route's policy, so that what is printed always loads. */
export function checkPolicies(routes: readonly ImportedRoute[]): void {
  const { calls } = callerKeys(BUILT_IN_STRATEGIES, {});
  const problems = routes.flatMap(({ name, policy, at }) =>
    readField(calls, { call: policy }).problems.map(({ path, message }) => ({
      ...at,
      path: [],
      message: `${name} cannot be simulated, because of its ${path.slice(1).join(".")}: ${message}`,
    })),
  );
  if (problems.length > 0) throw new InputError(problems);
}

/** Every route that the files describe. Throws InputError, also if there is none. */
export function readConfigs(texts: readonly ConfigText[]): ImportedConfig {
  const documents = documentsOf(texts);
  const routes = withSharingNoted(namedApart(IMPORTERS.flatMap((importer) => importer(documents))));
  if (routes.length === 0) throw InputError.at(texts.map(({ file }) => file).join(", "), NOTHING);
  return { routes, notes: unreadResources(documents) };
}

/** The route of exactly this name, or else those whose names hold it between slashes. */
export function routesNamed(routes: readonly ImportedRoute[], selector: string): ImportedRoute[] {
  const exact = routes.filter(({ name }) => name === selector);
  if (exact.length > 0) return exact;
  return routes.filter(({ name, namespace }) => `/${namespace ?? ""}/${name}/`.includes(`/${selector}/`));
}

const MOST_CHOICES_SHOWN = 40;

export function listChoices(routes: readonly ImportedRoute[]): string {
  const names = routes.slice(0, MOST_CHOICES_SHOWN).map(({ name }) => JSON.stringify(name));
  return `Choose from: ${names.join(", ")}${routes.length > names.length ? `, and ${routes.length - names.length} more` : ""}`;
}
