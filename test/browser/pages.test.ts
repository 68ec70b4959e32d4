import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Browser, Locator, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import {
  AWKWARD,
  awkwardScenario,
  manyServices,
  QUEUED,
  THOUSAND_SHARDS,
  TIPPY,
  WHOLE_DAY,
} from "../report/page-scenarios.js";
import { cli } from "../support/cli.js";
import { launchChromium, openPage } from "./chromium.js";

const RATE = "clients.app.traffic.0.rate";
const SCENARIOS = {
  awkward: awkwardScenario(),
  shards: THOUSAND_SHARDS,
  day: WHOLE_DAY,
  many: manyServices(),
  queued: QUEUED,
  tippy: TIPPY,
};
const COMMANDS = {
  run: "run payment-outage",
  compare: "compare tippy.yaml --seeds 4",
  check: "check tippy.yaml --seeds 2",
  sweep: `sweep tippy.yaml --seeds 3 --vary ${RATE}=20/s,30/s,35/s,50/s`,
  grid: `sweep tippy.yaml --seeds 2 --vary ${RATE}=20/s,30/s,50/s --vary clients.app.calls.api.retry.attempts=1,2,4`,
  sensitivity: "sweep tippy.yaml --seeds 2 --sensitivity",
  tipping: `tipping tippy.yaml --vary ${RATE} --from 10/s --to 60/s`,
  tune: "tune tippy.yaml",
  shards: "run shards.yaml",
  day: "run day.yaml",
  many: "run many.yaml",
  queued: "run queued.yaml",
  "awkward-run": "run awkward.yaml",
  "awkward-compare": "compare awkward.yaml",
  "awkward-check": "check awkward.yaml --junit junit.xml",
  "awkward-sweep": "sweep awkward.yaml --vary services.*.workers=1,2",
  "awkward-tipping": "tipping awkward.yaml --vary faults.0.for --from 1s --to 3s",
  "awkward-tune": "tune awkward.yaml",
};
const PHONE = { viewport: { width: 360, height: 740 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };

let browser: Browser;
let cwd: string;

beforeAll(async () => {
  cwd = mkdtempSync(join(tmpdir(), "retrystorm-"));
  for (const [name, text] of Object.entries(SCENARIOS)) writeFileSync(join(cwd, `${name}.yaml`), text);
  browser = await launchChromium();
});

afterAll(async () => {
  await browser?.close();
  rmSync(cwd, { recursive: true });
});

const made = new Set<string>();

function open(name: string, options = {}) {
  if (!made.has(name)) {
    const { stderr } = cli([...COMMANDS[name].split(" "), "--html", `${name}.html`], { cwd });
    expect(stderr).toContain(`Wrote ${name}.html`);
    made.add(name);
  }
  return openPage(browser, join(cwd, `${name}.html`), options);
}

function plotOf(page: Page, title: string) {
  return page.locator("figure", { has: page.locator("figcaption", { hasText: new RegExp(`^${title} `) }) }).first();
}

/** Moves the mouse to a share of the chart's width. */
async function pointAt(figure: Locator, across: number, down = 0.5) {
  const area = figure.locator(".u-over");
  const { width, height } = await area.boundingBox();
  await area.hover({ position: { x: width * across, y: height * down } });
}

const pictureOf = (figure: Locator) => figure.locator(".uplot canvas").evaluate((canvas) => canvas.toDataURL());

/** For each chart, how many of its pixels have a strong colour, which axes and grid lines do not. */
function inkedPixels(page: Page) {
  return page.locator(".uplot canvas:visible").evaluateAll((canvases) =>
    canvases.map((canvas) => {
      const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
      copy.drawImage(canvas, 0, 0);
      const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
      let inked = 0;
      for (let at = 0; at < data.length; at += 4)
        if (data[at + 3] > 200 && Math.abs(data[at] - data[at + 1]) + Math.abs(data[at] - data[at + 2]) > 60) inked++;
      return inked;
    }),
  );
}

describe.each(Object.keys(COMMANDS))("the %s page", (name) => {
  test("starts with its verdict, draws every chart offline and fits a phone", async () => {
    const page = await open(name, { ...PHONE, colorScheme: "dark" });
    expect((await page.locator("h2").first().boundingBox()).y).toBeLessThan(PHONE.viewport.height / 2);
    expect(
      await page
        .locator("h2")
        .first()
        .evaluate((heading) => heading.parentElement.className),
    ).toContain("verdict");
    const inked = await inkedPixels(page);
    expect(inked.length).toBeGreaterThan(0);
    expect(Math.min(...inked)).toBeGreaterThan(20);
    await page.locator("details").evaluateAll((folds) => folds.map((fold) => fold.setAttribute("open", "")));
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
    expect(readFileSync(join(cwd, `${name}.html`)).length).toBeLessThan(1_000_000);
  });
});

describe.each(Object.keys(COMMANDS).filter((name) => name.startsWith("awkward")))("the %s page", (name) => {
  test("shows awkward names as text", async () => {
    const page = await open(name);
    expect(await page.locator("h1").innerText()).toContain(AWKWARD);
    expect(await page.locator("img, b, script:not([type])").count()).toBe(1);
    expect(await page.locator("main").textContent()).not.toMatch(/[^\P{Cc}\n\t]|\u202e/u);
  });
});

test("one cursor reads every chart", async () => {
  const page = await open("run");
  await pointAt(plotOf(page, "Load"), 300 / 360);
  await expect.poll(() => page.locator("output").innerText()).toMatch(/^at (299|300|301) s$/);
  expect(await plotOf(page, "Recovery progress").locator(".reading").innerText()).toBe("100%");
  await pointAt(plotOf(page, "Latency"), 15 / 360);
  await expect.poll(() => plotOf(page, "Goodput").locator(".reading").first().innerText()).toBe("0/s");
});

test("a drag zooms every chart, heat maps too, and a double click goes back", async () => {
  const page = await open("shards");
  const [load, heat] = [plotOf(page, "Load"), plotOf(page, "Attempts by instance")];
  const whole = await pictureOf(heat);
  await pointAt(load, 20 / 60);
  await page.mouse.down();
  await pointAt(load, 30 / 60);
  await page.mouse.up();
  // Shard 0 gets three attempts a second only from 20 s to 30 s, which now fills the width.
  await pointAt(heat, 0.1, 4.5 / 104);
  await expect.poll(() => page.locator("output").innerText()).toMatch(/^at 2[01]/);
  expect(await heat.locator(".readout").innerText()).toBe("Instance 0–9: 3/s");
  await load.locator(".u-over").dblclick();
  await expect.poll(() => pictureOf(heat)).toBe(whole);
});

test("on a phone, buttons zoom and a tap reads values", async () => {
  const page = await open("day", PHONE);
  const range = () => page.locator("output").innerText();
  await page.getByLabel("Zoom in").tap();
  await expect.poll(range).toBe("6h to 18h");
  await page.getByLabel("Later").tap();
  await expect.poll(range).toBe("12h to 24h");
  await plotOf(page, "Load").locator(".u-over").tap();
  await expect.poll(() => plotOf(page, "Goodput").locator(".reading").first().innerText()).toBe("1/s");
});

test("the legend, the scale and the theme each redraw a chart, and the zoom stays", async () => {
  const page = await open("compare");
  const load = plotOf(page, "Load");
  const changes = [
    () => page.getByLabel("Zoom in").first().click(),
    () => load.getByRole("button", { name: "base" }).press("Enter"),
    () => page.getByLabel("Logarithmic scale").first().click(),
    () => page.emulateMedia({ colorScheme: "dark" }),
  ];
  for (const change of changes) {
    const before = await pictureOf(load);
    await change();
    await expect.poll(() => pictureOf(load)).not.toBe(before);
  }
  await pointAt(load, 0.01);
  await expect.poll(() => page.locator("output").first().innerText()).toMatch(/^at 2[23]/);
});

test("picking another service draws its charts", async () => {
  const page = await open("many");
  await page.locator("select").selectOption("service-66");
  await expect.poll(() => page.locator("figure:visible:has(.uplot)").first().innerText()).toContain("at service-66");
});

test("an XML parser reads the JUnit report, and gets awkward names back", async () => {
  const page = await open("awkward-check");
  const read = await page.evaluate(
    (xml) => {
      const parsed = new DOMParser().parseFromString(xml, "application/xml");
      const tags = [...new Set([...parsed.querySelectorAll("*")].map(({ tagName }) => tagName))];
      return { tags, name: parsed.querySelector("testsuite")?.getAttribute("name") };
    },
    readFileSync(join(cwd, "junit.xml"), "utf8"),
  );
  expect(read.tags).toEqual(["testsuites", "testsuite", "testcase", "failure", "system-out"]);
  expect(read.name).toContain(AWKWARD);
});
