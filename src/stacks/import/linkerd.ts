import { writeDuration } from "../../fields/units.js";
import { flag, number } from "../../fields/values.js";
import type { Written } from "../overlay.js";
import { linkerd } from "../presets/meshes.js";
import { countOr } from "./envoy-limits.js";
import { nameOf, namespaceOf, parseHost, resourcesOf } from "./kubernetes.js";
import { type ImportedRoute, type Importer, Notes, routeName } from "./route.js";
import type { Setting } from "./setting.js";
import { codesBetween, configDuration, distinctFailures, type Failure, timeLimits, writePercent } from "./values.js";

function budgetOf(block: Setting, notes: Notes): Written {
  if (!block.present) return linkerd.policy.budget;
  // The defaults apply only when the whole block is absent.
  const retryRatio = block.get("retryRatio");
  const ratio = retryRatio.read(number(0, 1000)) ?? 0;
  const granted = ratio > 0 && ratio <= 1 ? 1 / Math.floor(1 / ratio + 1e-9) : ratio;
  if (granted > ratio * 1.02) {
    notes.notModelled(
      retryRatio,
      `the proxy rounds to whole requests for each retry, which gives ${granted.toFixed(2)}`,
    );
  }
  const budget = {
    ...linkerd.policy.budget,
    ratio: writePercent(ratio * 100),
    window: writeDuration(block.get("ttl").require(configDuration)),
    floor: `${countOr(block.get("minRetriesPerSecond"), 0)}/s`,
  };
  notes.leftovers(block);
  return budget;
}

/** The first class that matches a response decides, and a 5xx that none matches is a failure. */
function failuresOf(route: Setting, notes: Notes): Failure[] {
  const failures = new Set(codesBetween(500, 599));
  for (const responseClass of route.get("responseClasses").items().toReversed()) {
    const status = responseClass.get("condition", "status");
    if (!status.present) notes.notModelled(responseClass, "only a plain range of statuses is read");
    const [min, max] = [countOr(status.get("min"), 0), countOr(status.get("max"), 0)];
    const isFailure = responseClass.get("isFailure").read(flag);
    for (const code of codesBetween(min || max, max || min)) failures[isFailure ? "add" : "delete"](code);
  }
  return distinctFailures([...failures]);
}

function readProfile(profile: Setting): ImportedRoute[] {
  const namespace = namespaceOf(profile);
  const target = parseHost(nameOf(profile), namespace).name;
  const routes = profile.get("spec", "routes").items();
  return routes.map((route, index) => {
    const notes = new Notes();
    const retries = route.get("isRetryable").read(flag)
      ? {
          retry: { attempts: "unlimited", on: failuresOf(route, notes) },
          budget: budgetOf(profile.get("spec", "retryBudget"), notes),
        }
      : { retry: { attempts: 1 } };
    const policy = { ...timeLimits(undefined, route.get("timeout").read(configDuration)), ...retries, proxy: true };
    notes.relatedLeftovers(route);
    const name = routeName(target, route.get("name").text(), index, routes.length);
    return { system: "Linkerd", name, namespace, target, policy, notes: notes.all, at: route.location };
  });
}

export function serviceProfiles(documents: readonly Setting[]): Setting[] {
  return resourcesOf(documents, ["ServiceProfile"], "linkerd.io");
}

export const importServiceProfiles: Importer = (documents) => serviceProfiles(documents).flatMap(readProfile);
