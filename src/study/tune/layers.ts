import { isMapping } from "../../fields/structure.js";
import { writeDuration } from "../../fields/units.js";
import { InputError } from "../../input/error.js";
import type { Path } from "../../kernel/problem.js";
import type { Micros } from "../../kernel/time.js";
import { type LayerSpec, layersOf } from "../../model/call/spec.js";
import { edgesOf } from "../../model/graph.js";
import type { LoadedScenario } from "../../scenario/load.js";
import { startsWith, valueAt } from "../../scenario/paths.js";
import type { Placement, Policy } from "./space.js";

/** Where there is no timeout to scale, the factors of 0.5, 2 and 4 stand for these shares of the SLO's latency. */
const SHARE_OF_SLO: Readonly<Record<number, number>> = { 0.5: 0.2, 2: 0.5, 4: 1 };

interface Layer extends Record<Placement, boolean> {
  readonly path: Path;
  readonly spec: LayerSpec;
  readonly fansOut: boolean;
}

/** The layers of policy that a search may change, and how a policy is written onto them. */
export class TunedLayers {
  private readonly loaded: LoadedScenario;
  private readonly layers: readonly Layer[];

  /** `calls` are paths, which may hold wildcards; none means every call. */
  constructor(loaded: LoadedScenario, calls: readonly string[]) {
    const { scenario } = loaded;
    const all = edgesOf(scenario).flatMap(({ path, call, section, target }) => {
      const toLeaf = Object.keys(scenario.services[target]?.calls ?? {}).length === 0;
      return layersOf(call, path).map(({ path, layer }, index, layers) => ({
        path,
        spec: layer,
        fansOut: call.route === "all",
        every: true,
        outermost: section !== "services" && index === 0,
        innermost: toLeaf && index === layers.length - 1,
      }));
    });
    const chosen = calls.flatMap((call) => {
      const places = loaded.matchPaths(call, `--call ${call}`);
      const matched = all.filter(({ path }) => places.some((place) => startsWith(path, place)));
      if (matched.length > 0) return matched;
      throw InputError.at(`--call ${call}`, `it names no call. Write a path such as ${all[0]?.path.join(".")}`);
    });
    this.loaded = loaded;
    // One layer either hedges or retries.
    this.layers = all.filter((layer) => !layer.spec.hedge && (calls.length === 0 || chosen.includes(layer)));
    if (this.layers.length === 0)
      throw InputError.at(loaded.file, "there is no call to tune; one that hedges is left alone");
  }

  get paths(): string[] {
    return this.layers.map(({ path }) => path.join("."));
  }

  get specs(): LayerSpec[] {
    return this.layers.map(({ spec }) => spec);
  }

  /** Those that make a difference here. */
  get placements(): Placement[] {
    const someOnly = (placement: Placement): boolean => new Set(this.layers.map((layer) => layer[placement])).size > 1;
    return ["every", ...(["outermost", "innermost"] as const).filter(someOnly)];
  }

  /** Path to value. What the search does not cover, such as which statuses are retried, stays as it is. */
  overridesFor(policy: Policy): Record<string, unknown> {
    const groups = new Map<string, { paths: string[]; wildcard: string; section: unknown; value: unknown }>();
    for (const layer of this.layers) {
      const [section] = layer.path;
      for (const [key, value] of Object.entries(this.keysFor(layer, policy))) {
        const path = [...layer.path, key].join(".");
        const wildcard = layer.path.includes("via", 4) ? path : `${section}.*.calls.*.${key}`;
        const id = JSON.stringify([wildcard, value]);
        const group = groups.get(id) ?? { paths: [], wildcard, section, value };
        group.paths.push(path);
        groups.set(id, group);
      }
    }
    const edges = edgesOf(this.loaded.scenario);
    const entries = [...groups.values()].flatMap(({ paths, wildcard, section, value }) => {
      const everyCall = paths.length > 1 && paths.length === edges.filter((edge) => edge.section === section).length;
      return (everyCall ? [wildcard] : paths).map((path) => [path, value]);
    });
    return Object.fromEntries(entries);
  }

  describe(policy: Policy): string {
    const { attempts, baseUs, capUs, jitter, timeoutFactor, budget, breaker, placement } = policy;
    const timeouts = new Set(
      this.layers.map((layer) => this.timeoutFor(layer, policy)).filter((us) => us !== Infinity),
    );
    const timeout = timeouts.size === 1 ? `timeout ${writeDuration([...timeouts][0])}` : `timeouts × ${timeoutFactor}`;
    const where = placement === "every" ? "" : ` at the ${placement} layer only`;
    return [
      `${attempts === Infinity ? "unlimited" : attempts} attempts${where}`,
      `backoff ${writeDuration(baseUs)} to ${writeDuration(capUs)}`,
      `${jitter === "none" ? "no" : jitter} jitter`,
      timeoutFactor !== 1 && timeout,
      budget?.words,
      breaker?.words,
    ]
      .filter(Boolean)
      .join(", ");
  }

  private timeoutFor(layer: Layer, { timeoutFactor, placement }: Policy): Micros {
    const { timeout } = layer.spec;
    // Scaling them all alike keeps inner timeouts inside outer ones.
    if (timeout !== Infinity || timeoutFactor === 1 || !layer[placement]) return Math.ceil(timeout * timeoutFactor);
    return Math.ceil(this.loaded.scenario.slo.latency * SHARE_OF_SLO[timeoutFactor]);
  }

  private keysFor(layer: Layer, policy: Policy): Record<string, unknown> {
    const { spec, fansOut, path } = layer;
    const written = valueAt(this.loaded.written, [...path, "retry"]);
    const { attempts: _, backoff: __, jitter: ___, ...kept } = isMapping(written) ? written : {};
    const keys: Record<string, unknown> = {};
    if (layer[policy.placement]) {
      const backoff = { kind: "exponential", base: writeDuration(policy.baseUs), cap: writeDuration(policy.capUs) };
      const attempts = policy.attempts === Infinity ? "unlimited" : policy.attempts;
      keys.retry = { attempts, backoff, jitter: policy.jitter, ...kept };
      for (const key of ["budget", "breaker"] as const) {
        const defence = policy[key]?.written;
        // One sick shard must not cut off the others.
        if (defence) keys[key] = fansOut && key === "breaker" ? { ...defence, scope: "target" } : defence;
        else if (spec[key]) keys[key] = "none";
      }
    } else if (spec.retry.attempts > 1) keys.retry = { attempts: 1, ...kept };
    const timeoutUs = this.timeoutFor(layer, policy);
    return timeoutUs === spec.timeout ? keys : { ...keys, timeout: writeDuration(timeoutUs) };
  }
}
