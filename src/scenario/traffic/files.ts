import { isAbsolute, join, resolve } from "node:path";
import { isMapping, readField } from "../../fields/structure.js";
import { collecting, type LocatedProblem } from "../../input/error.js";
import { MEGABYTE, readTextFile } from "../../input/text-file.js";
import type { Path, Problem } from "../../kernel/problem.js";
import { producerTrafficField } from "../../model/traffic/index.js";
import type { ReplayOptions } from "../../model/traffic/replay.js";
import { pathsUnder, valueAt } from "../paths.js";
import { readCsv } from "./csv.js";
import { readPrometheus } from "./prometheus.js";
import { type Measured, seriesOf } from "./series.js";

const MOST_TRAFFIC_BYTES = 128 * MEGABYTE;

/** Reads a CSV file or a Prometheus answer. Throws InputError. */
export function parseTraffic(text: string, file: string, options: ReplayOptions): Measured {
  const isJson = /^\s*(?:\{\s*["}]|\[\s*[{[\]])/.test(text) || /\.json$/i.test(file);
  return seriesOf((isJson ? readPrometheus : readCsv)(text, file, options), file, options);
}

interface Outcome {
  readonly measured?: Measured;
  readonly problems: readonly LocatedProblem[];
}

/** What reading a scenario's traffic files gave. */
export interface Replays {
  readonly files: string[];
  /** At paths in the scenario. */
  readonly problems: Problem[];
  readonly warnings: Problem[];
  /** At lines of the traffic files. */
  readonly problemsInside: LocatedProblem[];
}

function sourcesOf(scenario: unknown): { path: Path; source: unknown }[] {
  return pathsUnder(scenario, [["clients"], ["queues"]]).flatMap((owner) =>
    [valueAt(scenario, [...owner, "traffic"]) ?? []]
      .flat()
      .map((source, index) => ({ path: [...owner, "traffic", index], source })),
  );
}

/** The traffic files beside one scenario. Each is read once, however many variants and overrides use it. */
export class TrafficFiles {
  private readonly directory: string;
  private readonly outcomes = new Map<string, Outcome>();

  constructor(directory: string) {
    this.directory = directory;
  }

  /**
   * Adds `series` to each replay source of a checked scenario. For one that has errors, pass it as written with
   * `checked` false, to learn what is wrong with its traffic files as well.
   */
  attach(scenario: unknown, checked: boolean): Replays {
    const replays: Replays = { files: [], problems: [], warnings: [], problemsInside: [] };
    for (const { path, source: given } of sourcesOf(scenario)) {
      const source = checked ? given : readField(producerTrafficField, [given]).value?.[0];
      if (!isMapping(source) || source.kind !== "replay") continue;
      const options = source as ReplayOptions;
      const file = isAbsolute(options.file) ? options.file : join(this.directory, options.file);
      const { measured, problems } = this.read(file, options);
      const about = (message: string): Problem => ({ path: [...path, "file"], message: `${file}: ${message}` });
      source.series = measured?.series;
      replays.files.push(resolve(file));
      replays.warnings.push(...(measured?.assumptions ?? []).map(about));
      replays.problems.push(...problems.filter(({ line }) => !line).map(({ message }) => about(message)));
      replays.problemsInside.push(...problems.filter(({ line }) => line));
    }
    return replays;
  }

  private read(file: string, options: ReplayOptions): Outcome {
    const key = JSON.stringify({ ...options, file, scale: undefined, from: undefined });
    const known = this.outcomes.get(key);
    if (known) return known;
    const problems: LocatedProblem[] = [];
    const measured = collecting(problems, () => parseTraffic(readTextFile(file, MOST_TRAFFIC_BYTES), file, options));
    this.outcomes.set(key, { measured, problems });
    return { measured, problems };
  }
}
