import { writeDuration } from "../../fields/units.js";
import { MINUTE, SECOND } from "../../kernel/time.js";
import type { Written } from "../overlay.js";
import { linkerdAnnotations } from "../presets/meshes.js";
import { countOr } from "./envoy-limits.js";
import { grpcFailures } from "./grpc-codes.js";
import { nameOf, namespaceOf, parseHost, resourcesOf, sameNamespace } from "./kubernetes.js";
import { serviceProfiles } from "./linkerd.js";
import { type ImportedRoute, type Importer, Notes } from "./route.js";
import type { Setting } from "./setting.js";
import { codesBetween, configDuration, distinctFailures, type Failure, timeLimits, writeAttempts } from "./values.js";

const RETRY = "retry.linkerd.io/";
const TIMEOUT = "timeout.linkerd.io/";
const ACCRUAL = "balancer.linkerd.io/failure-accrual";

function annotationsOf(resource: Setting): Setting {
  return resource.get("metadata", "annotations");
}

function isAnnotated(resource: Setting, prefixes: readonly string[] = [RETRY, TIMEOUT, ACCRUAL]): boolean {
  return annotationsOf(resource).children.some(({ key }) => prefixes.some((prefix) => key.startsWith(prefix)));
}

function httpFailures(setting: Setting): Failure[] {
  return setting.words().flatMap((word): Failure[] => {
    if (word.toLowerCase() === "5xx") return ["5xx"];
    if (word.toLowerCase() === "gateway-error") return [502, 503, 504];
    const [, min, max = min] =
      /^(\d{3})(?:-(\d{3}))?$/.exec(word) ?? setting.fail(`"${word}" is not 5xx, gateway-error, a status or a range`);
    return codesBetween(Number(min), Number(max));
  });
}

function retryKeys(annotations: Setting): Written {
  const grpc = annotations.get(`${RETRY}grpc`);
  const timeoutUs = annotations.get(`${RETRY}timeout`).read(configDuration);
  const attempts = writeAttempts(countOr(annotations.get(`${RETRY}limit`), 1) + 1);
  const on = distinctFailures([
    ...httpFailures(annotations.get(`${RETRY}http`)),
    ...grpc.words().flatMap((word) => grpcFailures(word) ?? grpc.fail(`"${word}" is not a gRPC status`)),
    ...(timeoutUs ? ["timeout"] : []),
  ]);
  const retry = on.length === 0 ? { attempts: 1 } : { ...linkerdAnnotations.policy.retry, attempts, on };
  return { ...timeLimits(timeoutUs, undefined), retry };
}

function ejectionKeys(annotations: Setting, notes: Notes): Written {
  const mode = annotations.get(ACCRUAL);
  if (!mode.present) return {};
  notes.notModelled(
    mode,
    "only failures in a row count; the penalty grows by steps and not by doubling; one host always stays",
  );
  const option = (name: string): Setting => annotations.get(`${ACCRUAL}-consecutive-${name}`);
  const failures = countOr(option("max-failures"), 7);
  const forUs = option("min-penalty").read(configDuration) || SECOND;
  const capUs = option("max-penalty").read(configDuration) || MINUTE;
  if (failures === 0) return {};
  return { ejection: { failures, for: writeDuration(forUs), cap: writeDuration(capUs), maxShare: "100%" } };
}

/** Any annotation of one family on a route overrides all of that family on its Service. */
function readAnnotated(
  resource: Setting,
  target: string,
  service: Setting | undefined,
  profiled: boolean,
): ImportedRoute {
  const notes = new Notes();
  const owner = (prefix: string): Setting =>
    annotationsOf(service && !isAnnotated(resource, [prefix]) ? service : resource);
  const policy = {
    ...timeLimits(undefined, owner(TIMEOUT).get(`${TIMEOUT}request`).read(configDuration)),
    ...retryKeys(owner(RETRY)),
    ...ejectionKeys(annotationsOf(service ?? resource), notes),
    proxy: true,
  };
  for (const prefix of [RETRY, TIMEOUT, ACCRUAL]) {
    for (const unread of owner(prefix).unread) if (unread.key.startsWith(prefix)) notes.notModelled(unread);
  }
  for (const rule of resource.get("spec", "rules").items()) notes.relatedLeftovers(rule);
  if (profiled)
    notes.add("warning", annotationsOf(resource), `Linkerd ignores these while ${target} has a ServiceProfile`);
  const [name, namespace] = [nameOf(resource), namespaceOf(resource)];
  return { system: "Linkerd", name, namespace, target, policy, notes: notes.all, at: resource.location };
}

function parentOf(route: Setting): string | undefined {
  const parents = route.get("spec", "parentRefs").items();
  return parents
    .find((parent) => parent.get("kind").text() === "Service")
    ?.get("name")
    .text();
}

function annotatedServices(documents: readonly Setting[]): Setting[] {
  return resourcesOf(documents, ["Service"]).filter((service) => isAnnotated(service));
}

function serviceOf(route: Setting, services: readonly Setting[]): Setting | undefined {
  return services.find(
    (each) => nameOf(each) === parentOf(route) && sameNamespace(namespaceOf(each), namespaceOf(route)),
  );
}

/** The HTTPRoutes and GRPCRoutes that Linkerd's annotations govern, their own or their Service's. */
export function linkerdRoutes(documents: readonly Setting[]): Setting[] {
  const services = annotatedServices(documents);
  return resourcesOf(documents, ["HTTPRoute", "GRPCRoute"]).filter(
    (route) => isAnnotated(route) || serviceOf(route, services),
  );
}

export const importLinkerdAnnotations: Importer = (documents) => {
  const services = annotatedServices(documents);
  const profiled = serviceProfiles(documents).map((profile) => parseHost(nameOf(profile), undefined).name);
  return [...services, ...linkerdRoutes(documents)].map((resource) => {
    const target = parentOf(resource) ?? nameOf(resource);
    return readAnnotated(resource, target, serviceOf(resource, services), profiled.includes(target));
  });
};
