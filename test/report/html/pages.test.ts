import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { compare, htmlReport, loadScenario, parseScenario, simulate, sweep } from "../../../src/index.js";
import { cli, tempDir } from "../../support/cli.js";
import { randomScenario } from "../../support/random-scenario.js";
import { manyServices, QUEUED, THOUSAND_SHARDS, TIPPY, WHOLE_DAY } from "../page-scenarios.js";

const MEGABYTE = 1_000_000;

async function pageOf(text: string, options = {}) {
  const scenario = parseScenario(text);
  return htmlReport(await simulate(scenario, { jobs: 1, ...options }), { scenarios: [scenario] });
}

/** The data of each figure with this title. */
function figures(page: string, title: string) {
  const pattern = new RegExp(
    `<figcaption>${title} <small>[^<]*</small></figcaption><script type="application/json">([^<]*)<`,
    "g",
  );
  return [...page.matchAll(pattern)].map(([, json]) => JSON.parse(json));
}

const line = (chart, label: string) => chart.lines.find((each) => each.label.startsWith(label));

test("a day-long run keeps the peak of its busiest second", async () => {
  const page = await pageOf(WHOLE_DAY);
  const [load] = figures(page, "Load");
  const { values } = line(load, "Busiest 1 s");
  expect(values[Math.floor((13 * 3600 + 7 * 60 + 5) / load.stepSeconds)]).toBe(778);
  expect(page.length).toBeLessThan(MEGABYTE / 4);
});

test("one failing shard in a thousand shows at full strength", async () => {
  const page = await pageOf(THOUSAND_SHARDS);
  const [{ cells, rows }] = figures(page, "Attempts by instance");
  expect(cells.length).toBeLessThanOrEqual(100);
  expect([rows.names[0], rows.names.at(-1)]).toEqual(["0–9", "990–999"]);
  expect([cells[0][25], cells[1][25], cells[0][45]]).toEqual([3, 1, 1]);
  expect(page.length).toBeLessThan(MEGABYTE);
});

test("of 200 services, the graph draws the way to the failing one and the table lists all", async () => {
  const page = await pageOf(manyServices());
  const drawn = [...page.matchAll(/<title>services\.service-(\d+)</g)].map(([, n]) => Number(n));
  expect(drawn).toEqual(expect.arrayContaining([0, 1, 6, 21, 66, 199]));
  expect(drawn.length).toBeLessThanOrEqual(25);
  expect(page).toContain("Every call (200)");
  expect(page).toContain("<option>service-199</option>");
  expect(page.length).toBeLessThan(MEGABYTE);
});

test("an edge shows all its layers multiplied: 3 attempts over 2 in an outage are 6x", async () => {
  const page = await pageOf(`
    version: 1
    duration: 10s
    clients:
      app:
        traffic: [{ kind: even, rate: 10/s, until: 5s }]
        calls: { api: { retry: { attempts: 3 }, via: { sidecar: { retry: { attempts: 2 } } } } }
    services: { api: { workers: 1, latency: 1ms } }
    faults: [{ kind: outage, target: api, at: 0s, for: 10s }]`);
  expect(page.match(/<g class="call bad">.*?<\/g>/s)?.[0]).toContain(">6x<");
});

test("queue, log and cost charts appear only where the scenario has them", async () => {
  const count = (page: string) => ["Backlog", "Logs", "Cost", "Latency"].map((title) => figures(page, title).length);
  expect(count(await pageOf(QUEUED))).toEqual([1, 1, 1, 0]);
  expect(count(await pageOf(TIPPY))).toEqual([0, 0, 0, 1]);
});

test("a comparison has a band for each variant, and marks the seeds that never recovered", async () => {
  const page = htmlReport(await compare(parseScenario(TIPPY), { seeds: 4, jobs: 1 }));
  const [{ lines }] = figures(page, "Goodput");
  expect(lines.map(({ label }) => label)).toEqual(["base", "one-attempt"]);
  for (const { values, band } of lines) {
    expect(values.every((value, step) => band[0][step] <= value && value <= band[1][step])).toBe(true);
    expect(band[0]).not.toEqual(band[1]);
  }
  const [{ groups }] = figures(page, "Each seed&#39;s user downtime");
  expect(groups.map(({ label, points }) => [label.slice(0, 8), points.length])).toEqual([
    ["One seed", 4],
    ["At least", 4],
  ]);
  expect(figures(page, "Users down")[0].cells.map((row) => row.at(-1))).toEqual([1, 0]);
  expect(page).toMatch(/<td class=number>≥\d/);
});

test("scenarios of different lengths share one time axis", async () => {
  const short = parseScenario(TIPPY);
  const long = short.with({ set: ["duration=50m", "name=long", "faults=[]", "clients.app.traffic.0.rate=1/s"] });
  const [{ stepSeconds, lines }] = figures(htmlReport(await compare([short, long], { seeds: 2, jobs: 1 })), "Goodput");
  expect(lines.map(({ values }) => values.length * stepSeconds)).toEqual([90, 3000]);
});

test("a sweep too large to draw keeps its one bad point", async () => {
  const small = await sweep(parseScenario(TIPPY), {
    vary: ["services.api.workers=2,50", "faults.0.for=5s,6s"],
    seeds: 1,
    jobs: 1,
  });
  const [collapsed, , healthy] = small.points;
  const values = Array.from({ length: 200 }, (_, n) => String(n));
  const axes = small.axes.map((axis) => ({ ...axis, values, amounts: values.map(Number) }));
  const points = values.flatMap((a) =>
    values.map((b) => ({ ...(a === "100" && b === "31" ? collapsed : healthy), values: [a, b] })),
  );
  const page = htmlReport({ ...small, axes, points });
  const [{ cells, rows, columns }] = figures(page, "seeds that recover");
  const bad = cells.flatMap((row, y) =>
    row.flatMap((share, x) => (share === 0 ? [[rows.names[y], columns.names[x]]] : [])),
  );
  expect(bad).toEqual([["99 to 101", "30 to 32"]]);
  expect(figures(page, "user downtime")[0].atLeast.flat()).toEqual([10]);
  expect(page.length).toBeLessThan(MEGABYTE);
});

test("random scenarios give pages with no hole in their text", async () => {
  let made = 0;
  for (let seed = 1; made < 15; seed++) {
    const text = JSON.stringify(randomScenario(seed));
    try {
      parseScenario(text);
    } catch {
      continue; // A few contradict themselves.
    }
    const page = await pageOf(text, { control: true, seeds: 1 + (seed % 2) });
    const body = page.slice(page.indexOf("<main>"), page.indexOf("</main>")).replace(/undefined if /g, "");
    expect(body.match(/.{0,60}(?:NaN|undefined|Infinity|\[object).{0,20}/)?.[0], `seed ${seed}`).toBeUndefined();
    made++;
  }
});

test("the page is the same bytes each time, with its command and licence but no path of this machine", () => {
  const cwd = tempDir();
  const pages = ["1", "2"].map(() => {
    expect(
      cli(["check", "payment-outage", "--seeds", "1", "--set", "expect=[failed < 0]", "--html", "r.html"], { cwd })
        .status,
    ).toBe(1);
    return readFileSync(join(cwd, "r.html"), "utf8");
  });
  expect(pages[0]).toBe(pages[1]);
  expect(pages[0]).toContain("retrystorm check payment-outage --seeds 1 --set &#39;expect=[failed &lt; 0]&#39;");
  expect(pages[0]).toContain("Copyright (c) 2022 Leon Sorokin");
  expect(pages[0]).toContain(loadScenario("payment-outage").text.match(/^duration: .*/m)?.[0]);
  expect(pages[0]).not.toContain(fileURLToPath(new URL("../../..", import.meta.url)));
  expect(figures(pages[0], "Recovery progress").length).toBeGreaterThan(0);
});

test.each(["--html", "--junit", "--markdown"])("an unwritable %s is reported before the run", (option) => {
  const { status, stdout, stderr } = cli(["check", "payment-outage", option, "nowhere/out"], { cwd: tempDir() });
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toContain("its folder does not exist");
});
