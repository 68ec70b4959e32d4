import type { Line, Pen } from "../figure-data.js";
import { themeColour } from "./dom.js";

const COLOURS = 7;
const DASHES = [[], [7, 3], [2, 3], [10, 3, 2, 3], [4, 4], [13, 4]];
/** Corners and rotation: a circle, square, triangle, diamond and upturned triangle. */
const SHAPES = [
  [24, 0],
  [4, 0.125],
  [3, 0],
  [4, 0],
  [3, 0.5],
];

export const FONT_FAMILY = '-apple-system, "Segoe UI", Roboto, Helvetica, Arial, sans-serif';

/** A six-digit hex colour, so that two more digits set its opacity. */
export function colourOf(pen: Pen): string {
  return themeColour(typeof pen === "number" ? `pen-${pen % COLOURS}` : pen);
}

export function dashOf({ pen, look }: Pick<Line, "pen" | "look">): number[] {
  if (look) return look === "guide" ? [6, 4] : [];
  return typeof pen === "number" ? DASHES[pen % DASHES.length] : [];
}

export function fillOf({ pen, look }: Pick<Line, "pen" | "look">): string | CanvasPattern | undefined {
  if (look === "hatched") return stripes(`${colourOf(pen)}b0`, `${colourOf(pen)}38`, 5);
  // Opaque, so that it hides the stripes of a larger area behind it.
  return look === "area" ? `color-mix(in srgb, ${colourOf(pen)} 40%, ${themeColour("card")})` : undefined;
}

/** Leans forward, or backward if `lean` is -1. */
export function stripes(colour: string, ground: string, gap: number, lean = 1): CanvasPattern {
  const size = Math.round(gap * devicePixelRatio);
  const tile = new OffscreenCanvas(size, size).getContext("2d") as OffscreenCanvasRenderingContext2D;
  tile.fillStyle = ground;
  tile.fillRect(0, 0, size, size);
  tile.strokeStyle = colour;
  tile.lineWidth = devicePixelRatio;
  for (const shift of [-size, 0, size]) {
    tile.moveTo(shift, lean > 0 ? size : 0);
    tile.lineTo(shift + size, lean > 0 ? 0 : size);
  }
  tile.stroke();
  return tile.createPattern(tile.canvas, "repeat") as CanvasPattern;
}

/** In canvas pixels. A hollow point marks a lower bound. */
export function drawPoint(context: CanvasRenderingContext2D, pen: Pen, x: number, y: number, hollow = false): void {
  const [corners, turn] = SHAPES[typeof pen === "number" ? pen % SHAPES.length : 0];
  const radius = (pen === "faint" ? 3 : corners > 4 ? 4 : 5) * devicePixelRatio;
  context.save();
  context.beginPath();
  for (let corner = 0; corner < corners; corner++) {
    const angle = 2 * Math.PI * (corner / corners + turn);
    context.lineTo(x + radius * Math.sin(angle), y - radius * Math.cos(angle));
  }
  context.closePath();
  context.setLineDash([]);
  context.lineWidth = 1.5 * devicePixelRatio;
  context.strokeStyle = colourOf(pen);
  context.fillStyle = hollow ? themeColour("card") : context.strokeStyle;
  context.fill();
  context.stroke();
  context.restore();
}

/** A sample of a line for a legend, drawn as the chart draws it. */
export function swatch(line: Pick<Line, "pen" | "look">, parts: { stroke: boolean; point: boolean }): HTMLElement {
  const canvas = document.createElement("canvas");
  const [width, height] = [26 * devicePixelRatio, 12 * devicePixelRatio];
  Object.assign(canvas, { width, height, className: "swatch" });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  const fill = fillOf(line);
  context.strokeStyle = colourOf(line.pen);
  context.lineWidth = 2 * devicePixelRatio;
  context.setLineDash(dashOf(line).map((length) => length * devicePixelRatio));
  if (fill) {
    context.fillStyle = fill;
    context.fillRect(0, 0, width, height);
    context.strokeRect(0, 0, width, height);
  } else if (parts.stroke) {
    context.moveTo(0, height / 2);
    context.lineTo(width, height / 2);
    context.stroke();
  }
  if (parts.point) drawPoint(context, line.pen, width / 2, height / 2);
  return canvas;
}

/** Text on a chart, with a halo that keeps it readable over lines. It stays inside the canvas. */
export function drawLabel(context: CanvasRenderingContext2D, text: string, x: number, y: number): void {
  context.save();
  context.font = `600 ${12 * devicePixelRatio}px ${FONT_FAMILY}`;
  context.textAlign = "left";
  context.textBaseline = "middle";
  const [gap, { width }] = [8 * devicePixelRatio, context.measureText(text)];
  const left = x + gap + width > context.canvas.width ? x - gap - width : x + gap;
  context.setLineDash([]);
  context.lineJoin = "round";
  context.lineWidth = 4 * devicePixelRatio;
  context.strokeStyle = themeColour("card");
  context.strokeText(text, left, y);
  context.fillStyle = themeColour("ink");
  context.fillText(text, left, y);
  context.restore();
}
