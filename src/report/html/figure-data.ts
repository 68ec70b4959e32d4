// What the page's script is given to draw. Both sides import these types, and nothing else crosses between them.
import type { MetricUnit } from "../../metrics/catalogue.js";
import type { Mark, Span } from "../../metrics/run.js";

export type Values = readonly (number | null)[];

/** A place in the palette. Each has its own dash and point shape too, so that colour is never the only sign. */
export type Pen = number | "ink" | "faint";

export interface Line {
  readonly label: string;
  readonly pen: Pen;
  /** `area` is filled to zero, `hatched` likewise with stripes; `guide` is dashed. If left out, the pen's own dash. */
  readonly look?: "area" | "hatched" | "guide" | "plain";
  readonly values: Values;
  /** Whether the scale ignores it. */
  readonly offScale?: boolean;
  /** The two edges of a band around it. */
  readonly band?: readonly [low: Values, high: Values];
  /** The indexes of values that are lower bounds. */
  readonly atLeast?: readonly number[];
}

export interface Axis {
  readonly label: string;
  readonly unit: MetricUnit;
  /** For an axis of named things: position i is names[i]. */
  readonly names?: readonly string[];
}

/** Value i covers [i, i + 1) × stepSeconds. */
export interface TimeChart {
  readonly kind: "time";
  readonly stepSeconds: number;
  readonly unit: MetricUnit;
  readonly lines: readonly Line[];
}

/** Lines through points, over an input that was varied. */
export interface CurveChart {
  readonly kind: "curve";
  readonly x: Axis;
  /** In rising order. */
  readonly positions: readonly number[];
  /** Each position in words. */
  readonly places: readonly string[];
  readonly unit: MetricUnit;
  readonly lines: readonly Line[];
  /** Stretches of the x axis to point out; one with no width is a rule. */
  readonly zones?: readonly (Span & { readonly label: string })[];
}

export interface ScatterPoint {
  readonly x: number;
  readonly y: number;
  /** Shown under the chart when the cursor is near. */
  readonly detail: string;
  /** Where on the x axis a bar to the point starts. */
  readonly barFrom?: number;
  /** Written beside the point. */
  readonly tag?: string;
  /** Whether either figure is a lower bound. */
  readonly atLeast?: boolean;
}

export interface ScatterChart {
  readonly kind: "scatter";
  readonly x: Axis;
  readonly y: Axis;
  readonly groups: readonly { readonly label: string; readonly pen: Pen; readonly points: readonly ScatterPoint[] }[];
}

export interface HeatMap {
  readonly kind: "heat";
  /** Steps of time, or the names of the columns. */
  readonly columns: { readonly stepSeconds: number } | Required<Omit<Axis, "unit">>;
  readonly rows: Required<Omit<Axis, "unit">>;
  readonly unit: MetricUnit;
  /** A row at a time, from the top. */
  readonly cells: readonly Values[];
  /** Whether the strongest colour is for the lowest value. */
  readonly lowIsStrong?: boolean;
  /** For each row, the columns that hold lower bounds. */
  readonly atLeast?: readonly (readonly number[])[];
}

export type FigureData = TimeChart | CurveChart | ScatterChart | HeatMap;

/** What the figures on one time axis share. */
export interface Backdrop {
  readonly endSeconds: number;
  readonly marks: readonly Mark[];
  readonly downtime: readonly Span[];
  readonly incident: Span | null;
}
