import { isMapping } from "../../fields/structure.js";
import { InputError } from "../../input/error.js";
import { requireFewJsonValues } from "../../input/json-size.js";
import { MEGABYTE } from "../../input/text-file.js";
import type { ReplayOptions } from "../../model/traffic/replay.js";
import {
  addMeasured,
  type Column,
  chooseColumns,
  MOST_SAMPLES,
  quoted,
  type Samples,
  TOO_MANY_SAMPLES,
} from "./samples.js";
import { secondsOfNumbers, unitOfEpoch } from "./time-units.js";

/** Lower than for CSV, since JSON is held in memory whole. */
const MOST_JSON_BYTES = 48 * MEGABYTE;
const MOST_JSON_VALUES = 10_000_000;
const EXPECTED = "expected the answer of a Prometheus range query, /api/v1/query_range";

interface Series extends Column {
  readonly metricName: string;
  readonly points: readonly unknown[];
}

function parseJson(text: string, file: string): unknown {
  if (text.length > MOST_JSON_BYTES) {
    throw InputError.at(
      file,
      `this JSON is larger than the limit of ${MOST_JSON_BYTES / MEGABYTE} MB. Query a wider step`,
    );
  }
  requireFewJsonValues(text, file, MOST_JSON_VALUES);
  try {
    return JSON.parse(text);
  } catch (error) {
    const { message } = error as SyntaxError;
    const position = /position (\d+)/.exec(message)?.[1];
    const line = position === undefined ? undefined : text.slice(0, Number(position)).split("\n").length;
    throw InputError.at({ file, line }, `this is not valid JSON: ${message.replace(/\s+/g, " ")}`);
  }
}

/** The HTTP API wraps the series twice, and promtool not at all. */
function resultOf(answer: unknown, file: string): unknown[] {
  if (isMapping(answer) && answer.status === "error")
    throw InputError.at(file, `the query failed: ${JSON.stringify(answer.error)}`);
  const data = isMapping(answer) ? (answer.data ?? answer) : answer;
  const result = isMapping(data) ? data.result : data;
  if (!Array.isArray(result)) throw InputError.at(file, `${EXPECTED}, with its series under data.result`);
  if (result.length === 0) throw InputError.at(file, "the query matched no series");
  return result;
}

function seriesOf(entry: unknown, index: number, file: string): Series {
  if (!isMapping(entry) || !Array.isArray(entry.values)) {
    const instant = isMapping(entry) && entry.value !== undefined;
    throw InputError.at(
      file,
      `${EXPECTED}, but ${instant ? "this is an instant query's" : `series ${index + 1} has no values`}`,
    );
  }
  const written = Object.entries(isMapping(entry.metric) ? entry.metric : {});
  const all = written.filter((label): label is [string, string] => typeof label[1] === "string");
  const metricName = all.find(([key]) => key === "__name__")?.[1] ?? "";
  const labels = all.filter(([key]) => key !== "__name__");
  const pairs = labels.map(([key, value]) => `${key}=${value}`);
  return {
    name: `${metricName}{${pairs.join(", ")}}`,
    aliases: [String(index + 1), metricName, ...pairs],
    metricName,
    points: entry.values,
  };
}

function readPoint(point: unknown, where: () => string, file: string): [number, number] {
  const parts = Array.isArray(point) && point.length === 2 ? point : [];
  const [time, value] = parts.map((part) =>
    typeof part === "number" || (typeof part === "string" && part.trim()) ? Number(part) : -1,
  );
  const missing = parts[1] === "NaN" || parts[1] === null;
  if (time >= 0 && time < Infinity && (missing || (value >= 0 && value < Infinity)))
    return [time, missing ? Number.NaN : value];
  const found = quoted(parts.every((part) => typeof part !== "object") ? parts.join(", ") : "...");
  throw InputError.at(file, `${where()} should be a time and a number that is not negative, but is ${found}`);
}

export function readPrometheus(text: string, file: string, options: ReplayOptions): Samples {
  const all = resultOf(parseJson(text, file), file).map((entry, index) => seriesOf(entry, index, file));
  const chosen = chooseColumns(all, options.column, { file });
  const totals = new Map<number, number>();
  for (const { name, metricName, points } of chosen) {
    if (/^[^:]*_(?:total|count)$/.test(metricName)) {
      throw InputError.at(
        file,
        `${metricName} is a counter, which only ever rises. Query sum(rate(${metricName}[1m])) instead`,
      );
    }
    const own = new Map<number, number>();
    for (const [index, point] of points.entries()) {
      const where = (): string => `point ${index + 1} of ${name}`;
      const [time, value] = readPoint(point, where, file);
      if (Object.is(own.get(time), value)) continue;
      if (own.has(time)) throw InputError.at(file, `${where()} has the same time as an earlier one, and another value`);
      own.set(time, value);
      totals.set(time, addMeasured(totals.get(time) ?? Number.NaN, value));
      if (totals.size > MOST_SAMPLES) throw InputError.at(file, TOO_MANY_SAMPLES);
    }
  }
  const times = [...totals.keys()];
  const locate = (): { file: string } => ({ file });
  return {
    ...secondsOfNumbers(times, "", options.timeUnit ?? (unitOfEpoch(times[0]) ? undefined : "s"), locate),
    values: [...totals.values()],
    labels: chosen.map(({ metricName }) => metricName),
    locate,
  };
}
