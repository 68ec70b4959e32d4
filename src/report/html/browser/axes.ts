import type uPlot from "uplot";
import type { MetricUnit } from "../../../metrics/catalogue.js";
import { clip } from "../../clip.js";
import { formatSeconds, formatValue } from "../../format.js";
import type { Axis } from "../figure-data.js";
import { themeColour } from "./dom.js";
import { FONT_FAMILY } from "./pens.js";

const CHARACTER_PIXELS = 6.8;
const WHOLE_STEPS = Array.from({ length: 12 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** power)).flat();
/** Steps of 2.5 would need a digit more than figures are written with. */
const ROUND_STEPS = [...WHOLE_STEPS.slice(0, 27).map((step) => step / 1e9), ...WHOLE_STEPS];
const MINUTES = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720, 1440, 2880, 7200, 14_400].map((minutes) => minutes * 60);
const TIME_STEPS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, ...MINUTES];

export function baseOptions(host: HTMLElement, height: number): Omit<uPlot.Options, "series"> {
  return {
    width: host.clientWidth,
    height,
    padding: [12, 22, 0, 0],
    legend: { show: false },
    focus: { alpha: 0.2 },
    cursor: { y: false, points: { show: false } },
  };
}

function plainAxis(): uPlot.Axis {
  return {
    stroke: themeColour("muted"),
    font: `12px ${FONT_FAMILY}`,
    labelFont: `12px ${FONT_FAMILY}`,
    labelSize: 20,
    size: 28,
    gap: 6,
    ticks: { show: false },
    grid: { stroke: themeColour("rule"), width: 1 },
  };
}

function inSeconds(runSeconds: number): boolean {
  return formatSeconds(runSeconds).endsWith("s");
}

/** A moment of a run, exact to `precision` seconds: in seconds as the verdict has it, or in a long run as `2h 5m`. */
export function formatMoment(seconds: number, precision: number, runSeconds: number): string {
  const decimals = Math.max(0, Math.ceil(-Math.log10(precision)));
  const exact = Number(seconds.toFixed(decimals));
  if (inSeconds(runSeconds) || exact === 0) return `${exact} s`;
  const amounts = [Math.floor(exact / 3600), Math.floor(exact / 60) % 60, Number((exact % 60).toFixed(decimals))];
  return amounts.flatMap((amount, unit) => (amount > 0 ? [`${amount}${"hms"[unit]}`] : [])).join(" ");
}

export function timeAxis(runSeconds: number): uPlot.Axis {
  return {
    ...plainAxis(),
    incrs: TIME_STEPS,
    space: inSeconds(runSeconds) ? 54 : 72,
    values: (_plot, ticks, _axis, _space, step) => ticks.map((tick) => formatMoment(tick, step, runSeconds)),
  };
}

/** A fixed width, so that charts above one another share their time axis to the pixel. */
export const VALUE_AXIS_PIXELS = 66;

function writeTick(unit: MetricUnit, value: number): string {
  if (unit === "money") return formatValue(unit, value).replace(/(\.\d\d\d*?)0+$/, "$1");
  if (Math.abs(value) < 1e5 || (unit !== "rate" && unit !== "count"))
    return formatValue(unit === "flag" ? "share" : unit, value);
  const [size, prefix] = value < 1e6 ? [1e3, "k"] : value < 1e9 ? [1e6, "M"] : [1e9, "G"];
  return formatValue(unit, value / size).replace(/[\d.,]+/, `$&${prefix}`);
}

/** Where the logarithmic scale turns linear, so that it can show zero. */
function linearBelow(unit: MetricUnit): number {
  return unit === "seconds" || unit === "money" ? 0.001 : 1;
}

function isShare(unit: MetricUnit): boolean {
  return unit === "share" || unit === "flag";
}

export function valueAxis(unit: MetricUnit, logarithmic: boolean): uPlot.Axis {
  const decades: uPlot.Axis.Splits = (_plot, _axis, _min, max) => {
    const powers = Array.from({ length: 16 }, (_, power) => linearBelow(unit) * 10 ** power);
    return [0, ...powers.filter((tick) => tick <= max)];
  };
  return {
    ...plainAxis(),
    size: VALUE_AXIS_PIXELS,
    space: 28,
    ...(unit === "count" && { incrs: WHOLE_STEPS }),
    values: (_, ticks) => ticks.map((tick) => writeTick(unit, tick)),
    ...(logarithmic && !isShare(unit) && { splits: decades, filter: (_: uPlot, ticks: number[]) => ticks }),
  };
}

/** It takes in zero, so that heights can be compared. */
export function valueScale(unit: MetricUnit, logarithmic: boolean): uPlot.Scale {
  if (isShare(unit)) return { range: [0, 1] };
  const range: uPlot.Range.Function = (_, min, max) => [
    Math.min(0, min),
    max > 0 ? max * (logarithmic ? 1.5 : 1.06) : 1,
  ];
  return logarithmic ? { range, distr: 4, asinh: linearBelow(unit) } : { range };
}

/** Position i is names[i]. Names that there is no room for are skipped. */
export function namedAxis(names: readonly string[], direction: "x" | "y", plotPixels: number): uPlot.Axis {
  const most = Math.floor(Math.min(48, plotPixels / 3.2 / CHARACTER_PIXELS));
  const shown = names.map((name) => clip(name, most));
  const pixels = Math.max(...shown.map(({ length }) => length)) * CHARACTER_PIXELS + 12;
  return {
    ...plainAxis(),
    ...(direction === "x" ? { space: pixels } : { space: 20, size: Math.max(VALUE_AXIS_PIXELS, pixels) }),
    grid: { show: false },
    incrs: WHOLE_STEPS,
    values: (_, ticks) => ticks.map((tick) => shown[tick] ?? ""),
  };
}

/** For an input or a metric that takes these positions. It spans them with a margin, and need not take in zero. */
export function spanningAxis(
  { label, unit, names }: Axis,
  positions: readonly number[],
  plotPixels: number,
): { axis: uPlot.Axis; scale: uPlot.Scale } {
  const [least, most] = [Math.min(...positions), Math.max(...positions)];
  const margin = names ? 0.4 : (most - least || Math.abs(most) || 1) * 0.04;
  const possible = (tick: number): boolean =>
    tick >= Math.min(0, least) && (!isShare(unit) || tick <= Math.max(1, most));
  // Ticks that round to the same text would misplace all but one.
  const write = (ticks: number[]): string[] => {
    const texts = ticks.map((tick) => (possible(tick) ? writeTick(unit, tick) : ""));
    return texts.map((text, index) => (texts.indexOf(text) === index ? text : ""));
  };
  const axis: uPlot.Axis = names
    ? namedAxis(names, "x", plotPixels)
    : { ...plainAxis(), space: 54, incrs: ROUND_STEPS, values: (_, ticks) => write(ticks) };
  const range: uPlot.Range.Function = (_, min, max) =>
    min === null || min === max || (min <= least && max >= most) ? [least - margin, most + margin] : [min, max];
  return {
    axis: { ...axis, label: clip(label, Math.floor(plotPixels / CHARACTER_PIXELS) - 12) },
    scale: { time: false, range },
  };
}
