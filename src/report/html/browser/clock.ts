import uPlot from "uplot";
import type { Span } from "../../../metrics/run.js";
import type { Backdrop } from "../figure-data.js";
import { formatMoment } from "./axes.js";
import { dataIn, themeColour } from "./dom.js";
import { stripes } from "./pens.js";

/** One time axis, with the zoom, cursor and shading that all figures on it share. */
export class Clock {
  readonly backdrop: Backdrop;
  /** Whether values are drawn on a logarithmic scale. */
  logarithmic = false;
  private view: Span;
  private readonly key: string;
  private readonly readout: HTMLElement;

  constructor(root: HTMLElement, key: string, redraw: () => void) {
    this.backdrop = dataIn(root);
    this.view = { from: 0, until: this.backdrop.endSeconds };
    this.key = key;
    this.readout = root.querySelector("output") as HTMLElement;
    for (const button of root.querySelectorAll<HTMLElement>("[data-zoom]")) {
      button.addEventListener("click", () => this.show(this.viewAfter(button.dataset.zoom)));
    }
    const toggle = root.querySelector("[data-logarithmic]") as HTMLElement;
    toggle.addEventListener("click", () => {
      this.logarithmic = !this.logarithmic;
      toggle.ariaPressed = String(this.logarithmic);
      redraw();
    });
    this.showTime(null);
  }

  /** Ties a plot's x axis to this clock, and shades it. */
  plugin(): uPlot.Plugin {
    return {
      opts: (_, options) => {
        options.scales = { ...options.scales, x: { time: false, range: () => [this.view.from, this.view.until] } };
        options.cursor = {
          ...options.cursor,
          sync: { key: this.key, filters: { pub: (type) => type === "mousemove" || type === "mouseleave" } },
          drag: { x: true, y: false, dist: 6, setScale: false },
          // uPlot's own reset would leave the other figures zoomed.
          bind: { dblclick: () => null },
        };
      },
      hooks: {
        init: (plot) => plot.over.addEventListener("dblclick", () => this.show(this.viewAfter("all"))),
        setSelect: (plot) => {
          const { left, width } = plot.select;
          plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
          if (width > 0) this.show({ from: plot.posToVal(left, "x"), until: plot.posToVal(left + width, "x") });
        },
        drawClear: (plot) => fillSpans(plot, this.backdrop.downtime, `${themeColour("bad")}14`),
        draw: (plot) => this.drawMarks(plot),
        setCursor: (plot) => this.showTime(timeAtCursor(plot)),
      },
    };
  }

  /** Over the data: a solid bar for downtime, stripes for a fault, and a dashed rule under an arrowhead for a moment. */
  private drawMarks(plot: uPlot): void {
    const { marks, downtime } = this.backdrop;
    const faults = marks.filter(({ source, from, until }) => source === "fault" && until > from);
    fillSpans(plot, downtime, themeColour("bad"), -4 * devicePixelRatio, 3 * devicePixelRatio);
    fillSpans(plot, faults, stripes(`${themeColour("muted")}58`, "transparent", 10, -1));
    for (const mark of marks) {
      const visible = mark.from >= this.view.from && mark.from <= this.view.until;
      if (visible && (mark.source === "action" || mark.until === mark.from)) drawMoment(plot, mark.from);
    }
  }

  private viewAfter(action: string | undefined): Span {
    const { from, until } = this.view;
    const length = until - from;
    const { incident, endSeconds } = this.backdrop;
    if (action === "in") return { from: from + length / 4, until: until - length / 4 };
    if (action === "out") return { from: from - length / 2, until: until + length / 2 };
    if (action === "earlier") return { from: from - length / 2, until: until - length / 2 };
    if (action === "later") return { from: from + length / 2, until: until + length / 2 };
    if (action !== "incident" || !incident) return { from: 0, until: endSeconds };
    const margin = (incident.until - incident.from) / 10;
    return { from: Math.max(0, incident.from - margin), until: Math.min(endSeconds, incident.until + margin) };
  }

  private show(wanted: Span): void {
    const { endSeconds } = this.backdrop;
    const length = Math.min(endSeconds, Math.max(endSeconds / 500, wanted.until - wanted.from));
    const from = Math.max(0, Math.min(wanted.from, endSeconds - length));
    this.view = { from, until: from + length };
    for (const plot of uPlot.sync(this.key).plots) plot.setScale("x", { min: from, max: from + length });
    this.showTime(null);
  }

  private showTime(seconds: number | null): void {
    const { from, until } = this.view;
    const write = (moment: number): string => formatMoment(moment, (until - from) / 100, this.backdrop.endSeconds);
    this.readout.textContent = seconds === null ? `${write(from)} to ${write(until)}` : `at ${write(seconds)}`;
  }
}

export function timeAtCursor(plot: uPlot): number | null {
  const { left = -1 } = plot.cursor;
  return left < 0 ? null : plot.posToVal(left, "x");
}

export function drawMoment(plot: uPlot, position: number): void {
  const { ctx: context, bbox } = plot;
  const [x, pixel] = [plot.valToPos(position, "x", true), devicePixelRatio];
  context.save();
  context.strokeStyle = context.fillStyle = themeColour("ink");
  context.lineWidth = pixel;
  context.setLineDash([3 * pixel, 3 * pixel]);
  context.stroke(new Path2D(`M${x} ${bbox.top}v${bbox.height}`));
  context.fill(new Path2D(`M${x} ${bbox.top}l${-4 * pixel} ${-8 * pixel}h${8 * pixel}z`));
  context.restore();
}

/** Stretches of the x axis, each at least a pixel wide. `drop` is from the top of the plot, in canvas pixels. */
export function fillSpans(
  plot: uPlot,
  spans: readonly Span[],
  style: string | CanvasPattern,
  drop = 0,
  height = plot.bbox.height,
): void {
  const { ctx: context, bbox } = plot;
  context.save();
  context.beginPath();
  for (const { from, until } of spans) {
    const left = Math.max(bbox.left, plot.valToPos(from, "x", true));
    const right = Math.min(bbox.left + bbox.width, plot.valToPos(until, "x", true));
    if (right > left) context.rect(left, bbox.top + drop, Math.max(3 * devicePixelRatio, right - left), height);
  }
  context.fillStyle = style;
  context.fill();
  context.restore();
}
