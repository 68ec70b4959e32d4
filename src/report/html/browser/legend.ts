import type uPlot from "uplot";
import type { MetricUnit } from "../../../metrics/catalogue.js";
import { formatValue } from "../../format.js";
import type { CurveChart, Line, TimeChart } from "../figure-data.js";
import { element } from "./dom.js";
import { swatch } from "./pens.js";

export function readingOf(unit: MetricUnit, value: number | null | undefined, atLeast = false): string {
  return value === null || value === undefined ? "–" : `${atLeast ? "≥" : ""}${formatValue(unit, value)}`;
}

interface LineControls {
  toggle(line: number, on: boolean): void;
  /** Fades the other lines; null brings them back. */
  focus(line: number | null): void;
}

/** Names each line, gives its value under the cursor, and hides it when pressed. */
export class Legend {
  readonly root = element("div", "legend");
  private readonly lines: readonly Line[];
  private readonly unit: MetricUnit;
  private readonly readings: HTMLElement[];

  constructor({ kind, lines, unit }: TimeChart | CurveChart, { toggle, focus }: LineControls) {
    this.lines = lines;
    this.unit = unit;
    this.root.classList.toggle(
      "banded",
      lines.some(({ band }) => band),
    );
    this.readings = lines.map((line, index) => {
      const reading = element("span", "reading");
      const sample = swatch(line, { stroke: true, point: kind === "curve" });
      const button = element("button", "", sample, element("span", "name", line.label), reading);
      Object.assign(button, { ariaPressed: "true", title: line.label });
      button.addEventListener("click", () => {
        const on = button.ariaPressed !== "true";
        button.ariaPressed = String(on);
        toggle(index, on);
      });
      button.addEventListener("pointerenter", () => focus(index));
      button.addEventListener("pointerleave", () => focus(null));
      this.root.append(button);
      return reading;
    });
  }

  show(index: uPlot.Cursor["idx"]): void {
    for (const [position, { values, band, atLeast }] of this.lines.entries()) {
      const reading = this.readings[position];
      reading.replaceChildren();
      if (index === null || index === undefined) continue;
      reading.append(readingOf(this.unit, values[index], atLeast?.includes(index)));
      const [low, high] = band?.map((edge) => readingOf(this.unit, edge[index])) ?? [];
      if (low !== high) reading.append(element("small", "", ` (${low} to ${high})`));
    }
  }
}
