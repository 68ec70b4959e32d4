import { isMapping } from "../../fields/structure.js";
import { InputError } from "../../input/error.js";
import type { Path } from "../../kernel/problem.js";
import { CALLER_SECTIONS } from "../../model/graph.js";
import type { LoadedScenario } from "../../scenario/load.js";
import { valueAt } from "../../scenario/paths.js";
import { asQuantity, settingOf, toDigits } from "../quantity.js";
import { withIfValid, writeValue } from "../setting.js";
import type { PlannedInput } from "./result.js";

/** Facts about the world, which are measured or guessed. Policies are chosen, so they are known. */
const GUESSED =
  /^(?:faults|\w+\.[^.]+\.(?:traffic|resubmit\.after|workers|latency|latencyPerInFlight|errorRate|recovery|cache|rejectionCost|warmup|crash|poison|calls\.[^.]+\.(?:network|probability)))(?:\.|$)/;
/** Moments, names and codes, which have no size to get wrong. */
const NOT_SIZES = new Set(["at", "from", "until", "target", "status", "errors", "instances", "file", "retryAfter"]);
/** These may hold a distribution, which moves as a whole. */
const TIMES = new Set(["latency", "after", "think", "network"]);

function* guessesUnder(value: unknown, path: Path): Generator<Path> {
  const key = String(path.at(-1));
  const guessed = GUESSED.test(path.join("."));
  if (guessed && NOT_SIZES.has(key)) return;
  if (guessed && (asQuantity(value)?.value || (TIMES.has(key) && isMapping(value)))) yield path;
  else if (typeof value === "object" && value !== null) {
    for (const [inner, child] of Object.entries(value)) {
      yield* guessesUnder(child, [...path, Array.isArray(value) ? Number(inner) : inner]);
    }
  }
}

function scaled(written: unknown, factor: number): unknown {
  if (isMapping(written)) {
    return Object.fromEntries(Object.entries(written).map(([key, value]) => [key, scaled(value, factor)]));
  }
  const quantity = asQuantity(written);
  if (!quantity) return written;
  const value = toDigits(quantity.value * factor);
  return settingOf({
    ...quantity,
    value: quantity.unit === "share" && quantity.value <= 1 ? Math.min(1, value) : value,
  });
}

/** The moved value, or else the nearest whole one; undefined if the scenario allows neither. */
function move(loaded: LoadedScenario, path: string, today: unknown, factor: number): Moved | undefined {
  const exact = scaled(today, factor);
  const tries = [exact];
  if (typeof exact === "number") {
    const was = asQuantity(today)?.value as number;
    tries.push(Math.round(exact) === was ? was + Math.sign(factor - 1) : Math.round(exact));
  }
  for (const value of tries.filter((each) => writeValue(each) !== writeValue(scaled(today, 1)))) {
    const scenario = withIfValid(loaded, { [path]: value });
    if (scenario) return { label: writeValue(value), scenario };
  }
  return undefined;
}

interface Moved {
  readonly label: string;
  readonly scenario: LoadedScenario;
}

function placesOf(loaded: LoadedScenario, paths: readonly string[]): Path[] {
  if (paths.length === 0) {
    return [...CALLER_SECTIONS, "faults"].flatMap((section) => [...guessesUnder(loaded.written[section], [section])]);
  }
  return paths.flatMap((path) => {
    const argument = `--vary ${path}`;
    if (path.includes("=")) throw InputError.at(argument, "with --sensitivity give the path alone; --by says how far");
    const places = loaded.matchPaths(path, argument).filter((place) => {
      const written = valueAt(loaded.written, place);
      return writeValue(scaled(written, 2)) !== writeValue(scaled(written, 0.5));
    });
    if (places.length > 0) return places;
    throw InputError.at(argument, "no amount above 0 is written there. Give it one, in the scenario or with --set");
  });
}

/** Each input moved down and then up by a share of its value, in order, leaving out what the scenario does not allow. */
export function moveInputs(
  loaded: LoadedScenario,
  paths: readonly string[],
  by: number,
  take: (moved: LoadedScenario) => void,
): PlannedInput[] {
  const places = new Map(placesOf(loaded, paths).map((place) => [place.join("."), place]));
  return [...places].map(([path, place]) => {
    const today = valueAt(loaded.written, place);
    const [down, up] = [1 - by, 1 + by].map((factor) => {
      const moved = move(loaded, path, today, factor);
      if (moved) take(moved.scenario);
      return moved?.label ?? null;
    });
    return { path, today: writeValue(today), down, up };
  });
}
