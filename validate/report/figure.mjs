import { times } from "../arithmetic.mjs";

// Mid-tones on a transparent ground: an image cannot tell whether the page around it is light or dark.
const [INK, REAL, SIMULATED] = ["#737d89", "#d96a00", "#2f81f7"];
const [WIDTH, HEIGHT] = [840, 250];
const PLOT = { top: 54, width: 360, height: 156 };
const PANELS = [
  { curve: "attempts", title: "Attempts a second at the provider", left: 42 },
  { curve: "goodput", title: "Successful operations a second", left: 462 },
];

const text = (x, y, words, more = "") => `<text x="${x}" y="${y}" ${more}>${words}</text>`;
const line = (points, colour, more) =>
  `<polyline points="${points.join(" ")}" fill="none" stroke="${colour}" ${more}/>`;
const dot = ([x, y]) => `<circle cx="${x}" cy="${y}" r="3" fill="${REAL}"/>`;
const shade = (x, y, width, height) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${INK}" opacity="0.18"/>`;

/** A round step that reaches `highest` in five or fewer. */
function tickStep(highest) {
  const power = 10 ** Math.floor(Math.log10(highest / 5));
  return [1, 2, 5, 10].map((multiple) => multiple * power).find((step) => step * 5 >= highest);
}

function panel({ title, left }, points, triggers) {
  const highest = Math.max(...points.flatMap(({ real, most }) => [real, most]));
  const step = tickStep(highest);
  const ticks = Math.ceil(highest / step);
  const x = (seconds) => Number((left + (PLOT.width * seconds) / points.length).toFixed(1));
  const y = (value) => Number((PLOT.top + PLOT.height * (1 - value / (ticks * step))).toFixed(1));
  const along = (key) => points.map((point, second) => [x(second + 0.5), y(point[key])]);
  const gridLine = (value) => [0, points.length].map((seconds) => [x(seconds), y(value)]);
  return [
    text(left, PLOT.top - 12, title, 'font-weight="600"'),
    ...triggers.map(({ atMs, forMs }) =>
      shade(x(atMs / 1000), PLOT.top, Math.round(x(forMs / 1000) - left), PLOT.height),
    ),
    ...times(ticks + 1, (tick) => line(gridLine(tick * step), INK, `opacity="${tick === 0 ? 1 : 0.25}"`)),
    ...times(ticks + 1, (tick) => text(left - 6, y(tick * step) + 4, tick * step, 'text-anchor="end"')),
    ...times(Math.floor(points.length / 5) + 1, (tick) =>
      text(x(tick * 5), y(0) + 20, `${tick * 5} s`, 'text-anchor="middle"'),
    ),
    `<polygon points="${[...along("most"), ...along("least").reverse()].join(" ")}" fill="${SIMULATED}" opacity="0.28"/>`,
    line(along("mean"), SIMULATED, 'stroke-width="2" stroke-linejoin="round"'),
    ...along("real").map(dot),
  ];
}

function legend(trigger) {
  return [
    dot([46, 12]),
    text(56, 16, "real, one run"),
    `<rect x="160" y="6" width="24" height="12" fill="${SIMULATED}" opacity="0.28"/>`,
    line(["160,12", "184,12"], SIMULATED, 'stroke-width="2"'),
    text(190, 16, "simulated: mean and range of seeds"),
    shade(462, 6, 24, 12),
    text(492, 16, trigger),
  ];
}

/** A storm's real and simulated curves, overlaid, as SVG. */
export function stormFigure({ storm: { title, burst, faults }, curves }) {
  const triggers = burst ? [{ kind: "burst", atMs: burst.atMs, forMs: burst.overMs }] : faults;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" font-family="system-ui, sans-serif" font-size="13" fill="${INK}">`,
    `<title>${title}</title>`,
    ...legend(triggers[0].kind),
    ...PANELS.flatMap((each) => panel(each, curves[each.curve], triggers)),
    "</svg>\n",
  ].join("\n");
}
