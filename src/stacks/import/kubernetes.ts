import type { Setting } from "./setting.js";

export function isResource(document: Setting): boolean {
  return document.has("kind") && (document.has("apiVersion") || document.has("metadata"));
}

/** `group` is the end of the API group. A snippet with no apiVersion is taken at its kind. */
export function resourcesOf(documents: readonly Setting[], kinds: readonly string[], group = ""): Setting[] {
  return documents.filter((document) => {
    if (!isResource(document) || !kinds.includes(document.get("kind").value as string)) return false;
    const { value: version = group } = document.get("apiVersion");
    return String(version).split("/")[0].endsWith(group);
  });
}

export function nameOf(resource: Setting): string {
  return resource.get("metadata", "name").text() ?? String(resource.get("kind").value).toLowerCase();
}

export function namespaceOf(resource: Setting): string | undefined {
  return resource.get("metadata", "namespace").text();
}

/** A file that names no namespace gets one when it is applied, so it may be any. */
export function sameNamespace(one: string | undefined, other: string | undefined): boolean {
  return one === undefined || other === undefined || one === other;
}

export interface Host {
  /** A service's short name, or the whole of a name outside the cluster. */
  readonly name: string;
  readonly namespace?: string;
}

/** A short name is relative to the resource that uses it. */
export function parseHost(host: string, ownNamespace: string | undefined): Host {
  const [name, namespace, svc] = host.split(".");
  if (namespace === undefined) return { name, namespace: ownNamespace };
  return svc === "svc" ? { name, namespace } : { name: host };
}
