import { writeDuration } from "../../fields/units.js";
import { count, flag, number, oneOf } from "../../fields/values.js";
import { MILLISECOND, MINUTE, SECOND } from "../../kernel/time.js";
import type { Written } from "../overlay.js";
import { resilience4j } from "../presets/frameworks.js";
import { failuresCovered } from "./java-exceptions.js";
import { isResource } from "./kubernetes.js";
import { InstanceConfig, type Module, modulesOf } from "./resilience4j-config.js";
import { type ImportedRoute, type Importer, type ImportNote, Notes } from "./route.js";
import type { Setting } from "./setting.js";
import { applicationsAmong, type Properties, propertiesByProfile, springDuration } from "./spring.js";
import { percentage, timeLimits, wholeNumber, writeAttempts, writePercent } from "./values.js";

const DEFAULTS = resilience4j.policy;
const WAIT_KEYS = [
  "enableExponentialBackoff",
  "exponentialBackoffMultiplier",
  "exponentialMaxWaitDuration",
  "enableRandomizedWait",
  "randomizedWaitFactor",
];

/** The waits are built where waitDuration is set, and a key is dropped unless those before it are set too. */
function waitsOf(config: InstanceConfig): Written {
  const depth = config.depthOf("waitDuration");
  const applied = new Set<string>();
  const option = (key: string, until?: number): Setting | undefined => {
    if (depth >= 0 && config.depthOf(key) >= depth) applied.add(key);
    return depth < 0 ? undefined : config.find(key, depth, until);
  };
  const base = writeDuration(config.read("waitDuration", springDuration) ?? 500 * MILLISECOND);
  const grows = option("enableExponentialBackoff")?.read(flag);
  const randomized = option("enableRandomizedWait")?.read(flag);
  const multiplier = grows ? option("exponentialBackoffMultiplier")?.read(number(1, 1000)) : undefined;
  // The factor alone is not inherited.
  const takesFactor =
    randomized && (!grows || multiplier !== undefined) && config.depthOf("randomizedWaitFactor") === depth;
  const factor = takesFactor ? option("randomizedWaitFactor", depth + 1)?.read(number(0, 1)) : undefined;
  const takesCap = multiplier !== undefined && (!randomized || factor !== undefined);
  const capUs = takesCap ? option("exponentialMaxWaitDuration")?.read(springDuration) : undefined;
  for (const key of WAIT_KEYS.filter((each) => !applied.has(each))) {
    const dropped = config.find(key);
    const needs = "waitDuration beside it, its enable flag, and for a cap the multiplier and any factor";
    if (dropped && dropped.value !== false)
      config.notes.add("warning", dropped, `Resilience4j drops this. It needs ${needs}`);
  }

  const backoff = grows ? { kind: "exponential", base, factor: multiplier ?? 1.5 } : { kind: "fixed", base };
  if (!randomized) return { backoff: capUs === undefined ? backoff : { ...backoff, cap: writeDuration(capUs) } };
  const spread = writePercent((factor ?? 0.5) * 100);
  if (capUs === undefined) return { backoff, jitter: { kind: "proportional", spread } };
  return { backoff, jitter: { kind: "proportional", below: spread, above: spread, max: writeDuration(capUs) } };
}

function retryKeys(config: InstanceConfig): Written {
  const attempts = writeAttempts(config.read("maxAttempts", count(1, 2 ** 31)) ?? DEFAULTS.retry.attempts);
  const on = failuresCovered(
    config.find("retryExceptions"),
    config.find("ignoreExceptions"),
    DEFAULTS.retry.on,
    config.notes,
  );
  const retry = { attempts, on, ...waitsOf(config) };
  config.noteLeftovers();
  return { retry };
}

function breakerKeys(config: InstanceConfig): Written {
  const size = config.read("slidingWindowSize", count(1)) ?? DEFAULTS.breaker.calls;
  const byTime = config.read("slidingWindowType", oneOf(["COUNT_BASED", "TIME_BASED"])) === "TIME_BASED";
  const minimumCalls = config.read("minimumNumberOfCalls", count(1)) ?? 100;
  const slowRate = config.read("slowCallRateThreshold", percentage);
  const breaker = {
    kind: "rate",
    failureRate: writePercent(config.read("failureRateThreshold", percentage) ?? 50),
    ...(byTime
      ? { window: writeDuration(size * SECOND), minimumCalls }
      : { calls: size, minimumCalls: Math.min(size, minimumCalls) }),
    slowAfter: writeDuration(config.read("slowCallDurationThreshold", springDuration) ?? MINUTE),
    ...(slowRate === undefined ? {} : { slowRate: writePercent(slowRate) }),
    openFor: writeDuration(config.read("waitDurationInOpenState", springDuration) ?? MINUTE),
    probes: config.read("permittedNumberOfCallsInHalfOpenState", count(1)) ?? DEFAULTS.breaker.probes,
    on: failuresCovered(
      config.find("recordExceptions"),
      config.find("ignoreExceptions"),
      DEFAULTS.breaker.on,
      config.notes,
    ),
  };
  const automatic = config.find("automaticTransitionFromOpenToHalfOpenEnabled");
  if (automatic?.read(flag))
    config.notes.notModelled(automatic, "the next call makes the transition, and the same calls go through");
  config.noteLeftovers();
  return { breaker };
}

function timeLimiterKeys(config: InstanceConfig): Written {
  const timeoutUs = config.read("timeoutDuration", springDuration) ?? SECOND;
  // Cancelling the caller's future does not stop the server.
  config.noteLeftovers(["cancelRunningFuture"]);
  return timeLimits(timeoutUs, undefined);
}

function bulkheadKeys(config: InstanceConfig): Written {
  const limit = config.read("maxConcurrentCalls", wholeNumber) ?? 25;
  const wait = config.find("maxWaitDuration");
  if (wait?.read(springDuration)) config.notes.notModelled(wait, "a call beyond the limit is refused at once");
  config.noteLeftovers();
  return { bulkhead: { limit } };
}

const READERS = new Map([
  ["timelimiter", timeLimiterKeys],
  ["retry", retryKeys],
  ["circuitbreaker", breakerKeys],
  ["bulkhead", bulkheadKeys],
]);

/** A module that has a default and declares no instance must be meant for the names in the code. */
function covers(module: Module, name: string): boolean {
  return (
    module.instances.has(name) ||
    (module.instances.size === 0 && (module.configs.has("default") || module.configs.has(name)))
  );
}

function readInstance(
  name: string,
  place: Setting,
  modules: Map<string, Module>,
  properties: Properties,
): ImportedRoute {
  const notes = new Notes();
  const parts = [...READERS].map(([moduleName, read]) => {
    const module = modules.get(moduleName);
    return module && covers(module, name) ? read(new InstanceConfig(module, name, properties, notes)) : {};
  });
  for (const [moduleName, module] of modules) {
    const at = (module.places.get(name) ?? module.places.get("default"))?.location;
    const field = `resilience4j.${module.name}`;
    if (!at || READERS.has(moduleName) === covers(module, name)) continue;
    if (covers(module, name)) notes.all.push({ kind: "not modelled", field, message: "", at });
    else notes.all.push({ kind: "assumed", field, message: `it does not apply, since it has no instance ${name}`, at });
  }
  const policy = { retry: { attempts: 1 }, ...Object.assign({}, ...parts) };
  return { system: "Resilience4j", name, target: name, policy, notes: notes.all, at: place.location };
}

function readProfile(properties: Properties): ImportedRoute[] {
  const modules = modulesOf(properties);
  const modelled = [...READERS.keys()].flatMap((name) => modules.get(name) ?? []);
  const section = modelled.some(({ instances }) => instances.size > 0) ? "instances" : "configs";
  const places = new Map(
    modelled.flatMap((module) => [...module[section].keys()].map((name) => [name, module.places.get(name) as Setting])),
  );
  return [...places].map(([name, place]) => readInstance(name, place, modules, properties));
}

/** An instance that a profile changes is also a route of its own, named INSTANCE@PROFILE. */
function readApplication(documents: readonly Setting[]): ImportedRoute[] {
  const [[, plain], ...profiles] = propertiesByProfile(documents);
  const namespace = plain.get("spring.application.name")?.setting.value;
  const routes = new Map(readProfile(plain).map((route) => [route.name, route]));
  for (const [profile, properties] of profiles) {
    for (const route of readProfile(properties)) {
      const base = routes.get(route.name);
      if (JSON.stringify(base?.policy) === JSON.stringify(route.policy)) continue;
      const name = `${route.name}@${profile}`;
      routes.set(name, { ...route, name, target: name });
      const note: ImportNote = {
        kind: "assumed",
        field: `profile ${profile}`,
        message: `not active; see ${name}`,
        at: route.at,
      };
      if (base) routes.set(base.name, { ...base, notes: [...base.notes, note] });
    }
  }
  return [...routes.values()].map((route) => (typeof namespace === "string" ? { ...route, namespace } : route));
}

export const importResilience4j: Importer = (documents) => {
  const mentions = ({ children }: Setting): boolean => children.some(({ key }) => /^resilience4j(?:\.|$)/.test(key));
  const applications = applicationsAmong(documents.filter((document) => !isResource(document)));
  return applications.filter((each) => each.some(mentions)).flatMap(readApplication);
};
