import { InputError } from "../../input/error.js";
import { RunRefused } from "../../kernel/problem.js";
import { SECOND } from "../../kernel/time.js";
import type { World } from "../../model/engine/world.js";
import { Simulation } from "../../model/simulation.js";
import { stamp } from "../../run/result.js";
import { seedsFor } from "../../run/seeds.js";
import type { LoadedScenario } from "../../scenario/load.js";
import { pickSubjects } from "./picker.js";
import { recordStories } from "./recorder.js";
import type { Trace } from "./story.js";

export interface TraceOptions {
  /** The scenario's own if left out. */
  readonly seed?: number;
}

const EVENTS_BETWEEN_LOOKS = 10_000;

/**
 * Tells the stories of a few operations and messages of one seed. It runs that seed twice, first to pick and then to
 * record, so that memory follows what is in flight. Throws InputError if the run reaches a limit.
 */
export function trace(loaded: LoadedScenario, options: TraceOptions = {}): Trace {
  const { scenario, strategies, name } = loaded;
  const [seed] = seedsFor(loaded, { seed: options.seed, seeds: 1 }, 1);

  function watch<Watcher>(install: (world: World) => Watcher, done: (watcher: Watcher) => boolean): Watcher {
    let watcher!: Watcher;
    const observe = (world: World): void => {
      watcher = install(world);
    };
    const simulation = new Simulation(scenario, { seed, strategies, observe });
    while (!done(watcher) && simulation.advance(EVENTS_BETWEEN_LOOKS) < 1);
    return watcher;
  }

  try {
    const picks = watch(pickSubjects, () => false)();
    const recording = watch(
      (world) => recordStories(world, picks),
      ({ isComplete }) => isComplete(),
    );
    return { ...stamp("trace"), name, seed, until: scenario.duration / SECOND, stories: recording.stories() };
  } catch (error) {
    throw error instanceof RunRefused ? new InputError([loaded.located(error)]) : error;
  }
}
