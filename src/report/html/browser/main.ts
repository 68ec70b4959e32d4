import type uPlot from "uplot";
import type { FigureData } from "../figure-data.js";
import { Clock } from "./clock.js";
import { dataIn } from "./dom.js";
import { drawHeatMap } from "./heat-map.js";
import { drawCurveChart, drawTimeChart } from "./line-chart.js";
import { drawScatter } from "./scatter.js";

const plots = new Map<HTMLElement, uPlot>();
const clocks = new Map<Element | null, Clock>();

function draw(host: HTMLElement): void {
  const data = dataIn<FigureData>(host.parentElement as HTMLElement);
  const clock = clocks.get(host.closest(".timeline"));
  plots.get(host)?.destroy();
  plots.delete(host);
  host.replaceChildren();
  if (host.clientWidth === 0) return;
  if (data.kind === "time") plots.set(host, drawTimeChart(host, data, clock as Clock));
  else if (data.kind === "curve") plots.set(host, drawCurveChart(host, data));
  else if (data.kind === "heat") plots.set(host, drawHeatMap(host, data, clock));
  else plots.set(host, drawScatter(host, data));
}

function redrawAll(): void {
  for (const host of [...plots.keys()]) draw(host);
}

for (const root of document.querySelectorAll<HTMLElement>(".timeline")) {
  clocks.set(root, new Clock(root, `clock-${clocks.size}`, redrawAll));
}

// A figure is drawn when it first has a width, so those behind a picker or a fold cost nothing until they are shown.
const resizes = new ResizeObserver((entries) => {
  // In the next frame, because drawing changes the heights that are being observed.
  requestAnimationFrame(() => {
    for (const { target } of entries) {
      const host = target as HTMLElement;
      if (host.clientWidth !== (plots.get(host)?.width ?? 0)) draw(host);
    }
  });
});
for (const host of document.querySelectorAll<HTMLElement>(".plot")) resizes.observe(host);

for (const picker of document.querySelectorAll(".picker")) {
  const select = picker.querySelector("select") as HTMLSelectElement;
  select.addEventListener("change", () => {
    const panels = picker.querySelectorAll<HTMLElement>(":scope > .panel");
    for (const [index, panel] of panels.entries()) panel.hidden = index !== select.selectedIndex;
  });
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redrawAll);
