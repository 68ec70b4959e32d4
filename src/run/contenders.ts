import { InputError } from "../input/error.js";
import { inlineYaml } from "../input/yaml.js";
import { layersOf } from "../model/call/spec.js";
import { edgesOf } from "../model/graph.js";
import type { LoadedScenario } from "../scenario/load.js";
import { labelOf } from "./result.js";

/** One row of a comparison. */
export interface Contender {
  readonly label: string;
  readonly scenario: LoadedScenario;
  /** What was added to the scenario, in a sentence. */
  readonly note?: string;
}

/** Policies to try on a scenario without editing it. */
export interface Additions {
  /** Kinds of jitter, each tried on every call that retries. */
  readonly jitter?: readonly string[];
  /** A budget as a scenario would write it, or true for a usual one. It goes on every call that retries. */
  readonly budget?: unknown;
  /** Likewise a breaker, which goes on every call. */
  readonly breaker?: unknown;
}

const BASE = "base";
const USUAL = {
  backoff: { kind: "exponential", base: "100ms", cap: "30s" },
  budget: { kind: "ratio", ratio: "10%", window: "10s", floor: "1/s" },
  breaker: { kind: "rate", failureRate: "50%", calls: 20, openFor: "10s" },
};

function everywhere(paths: readonly string[], key: string, value: unknown): Record<string, unknown> {
  return Object.fromEntries(paths.map((path) => [`${path}.${key}`, value]));
}

/** What is wrong with the added settings is the fault of the option that was typed, since `loaded` is sound. */
function withAdded(loaded: LoadedScenario, option: string, set: Record<string, unknown>): LoadedScenario {
  try {
    return loaded.with({ set });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.problems.map((problem) => (problem.line ? problem : { ...problem, file: option })));
  }
}

function retryingLayers(loaded: LoadedScenario, option: string): { path: string; backsOff: boolean }[] {
  const layers = edgesOf(loaded.scenario)
    .flatMap(({ call, path }) => layersOf(call, path))
    .filter(({ layer }) => layer.retry.attempts > 1);
  if (layers.length === 0) throw InputError.at(loaded.file, `no call retries, so ${option} would change nothing`);
  return layers.map(({ path, layer }) => ({ path: path.join("."), backsOff: Boolean(layer.retry.backoff) }));
}

function withJitters(loaded: LoadedScenario, kinds: readonly string[]): Contender[] {
  const layers = retryingLayers(loaded, "--jitter");
  const paths = layers.map(({ path }) => path);
  const bare = layers.filter(({ backsOff }) => !backsOff).map(({ path }) => path);
  const note = `Jitter needs a backoff, so in the jitter rows the calls that had none use ${inlineYaml(USUAL.backoff)}.`;
  return kinds.map((kind) => ({
    label: `jitter ${kind}`,
    scenario: withAdded(loaded, "--jitter", {
      ...everywhere(bare, "retry.backoff", USUAL.backoff),
      ...everywhere(paths, "retry.jitter", kind),
    }),
    note: bare.length > 0 ? note : undefined,
  }));
}

function withDefences(loaded: LoadedScenario, additions: Additions): Contender[] {
  const asked = (["budget", "breaker"] as const).filter((key) => ![undefined, false].includes(additions[key] as never));
  const defences = asked.map((key) => {
    const value = additions[key] === true ? USUAL[key] : additions[key];
    const [calls, where] =
      key === "budget"
        ? [retryingLayers(loaded, "--budget").map(({ path }) => path), "every call that retries"]
        : [edgesOf(loaded.scenario).map(({ path }) => path.join(".")), "every call"];
    return {
      key,
      set: everywhere(calls, key, value),
      note: `The ${key} is ${inlineYaml(value)}, on ${where}, in place of any it had.`,
    };
  });
  const alone = defences.map(({ key, set, note }) => ({
    label: key,
    scenario: withAdded(loaded, `--${key}`, set),
    note,
  }));
  if (defences.length < 2) return alone;
  return [...alone, { label: "budget + breaker", scenario: alone[0].scenario.with({ set: defences[1].set }) }];
}

function withAdditions(loaded: LoadedScenario, additions: Additions): Contender[] {
  const jitters = additions.jitter?.length ? withJitters(loaded, additions.jitter) : [];
  const defences = withDefences(loaded, additions);
  // Several kinds of jitter make a comparison by themselves, unless a backoff had to be added.
  const complete = jitters.length > 1 && defences.length === 0 && !jitters[0].note;
  return [...(complete ? [] : [{ label: loaded.variant ?? BASE, scenario: loaded }]), ...jitters, ...defences];
}

function withVariants(loaded: LoadedScenario): Contender[] {
  const scenarios = loaded.variant === undefined ? loaded.everyVariant() : [loaded.with({ variant: null }), loaded];
  if (scenarios.length < 2) {
    const advice = "Add variants, name a second file, or pass --jitter, --budget or --breaker";
    throw InputError.at(loaded.file, `there is nothing to compare it with. ${advice}`);
  }
  return scenarios.map((scenario) => ({ label: scenario.variant ?? BASE, scenario }));
}

function repeats(labels: readonly string[], label: string): boolean {
  return labels.indexOf(label) !== labels.lastIndexOf(label);
}

/**
 * One scenario stands for itself and its variants, and several stand for themselves. Additions take the place of
 * variants. Labels come out distinct.
 */
export function contendersOf(given: readonly (LoadedScenario | Contender)[], additions: Additions = {}): Contender[] {
  if (given.length === 0) throw InputError.at("compare", "there is no scenario to compare");
  const names = given.map((each) => ("label" in each ? each.label : labelOf(each)));
  const named = given.map((each, i) =>
    "label" in each ? each : { label: repeats(names, names[i]) ? each.file : names[i], scenario: each },
  );
  const adds = Boolean(additions.jitter?.length || additions.budget || additions.breaker);
  const contenders = named.flatMap((own): Contender[] => {
    if (named.length === 1) return adds ? withAdditions(own.scenario, additions) : withVariants(own.scenario);
    if (!adds) return [own];
    return withAdditions(own.scenario, additions).map((added) => ({ ...added, label: `${own.label}: ${added.label}` }));
  });
  const labels = contenders.map(({ label }) => label);
  return contenders.map((each, i) =>
    repeats(labels, each.label) ? { ...each, label: `${each.label} #${i + 1}` } : each,
  );
}
