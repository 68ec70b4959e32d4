import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runOnce } from "../../../src/model/simulation.js";
import { loadScenario } from "../../../src/scenario/load.js";
import { parseTraffic } from "../../../src/scenario/traffic/files.js";
import { BASE, folderWith, refusals } from "../support.js";

function read(text, options = {}) {
  const { series, assumptions } = parseTraffic(text, "t", options);
  return { edges: [...series.edgesUs].map((us) => us / 1e6), rates: [...series.perSecond], assumptions };
}

const MINUTES = { edges: [0, 60, 120, 180], rates: [950, 1200.5, 80], assumptions: [] };
const rows = (times, values = MINUTES.rates, delimiter = ",") =>
  times.map((time, i) => `${time}${delimiter}${values[i]}`).join("\n");
const ISO = ["2024-02-29T23:59:00Z", "2024-03-01T00:00:00Z", "2024-03-01T00:01:00Z"];
const EPOCH = ISO.map((time) => Date.parse(time) / 1000);
const TABLE = `time,rps\n${rows(ISO)}\n`;

describe("CSV", () => {
  test.each([
    [ISO],
    [EPOCH],
    [EPOCH.map((time) => time * 1000)],
    [EPOCH.map((time) => `${time}000000000`)],
    [["2024-03-01T00:59:00+01:00", "2024-02-29T19:00:00.000-0500", "2024-03-01T00:01:00Z"]],
    [["2024/02/29 23:59:00", "2024/03/01 00:00:00", "2024/03/01 00:01:00"]],
    [["2024-02-29 23:59", "2024-03-01", "2024-03-01 00:01"]],
    [["2/29/2024 11:59 PM", "3/1/2024 12:00 AM", "3/1/2024 12:01 AM"]],
    [["29/02/24 23:59", "01/03/24 00:00", "01/03/24 00:01"]],
    [["01/02/2024 10:00", "01/02/2024 10:01", "01/02/2024 10:02"]],
    [["01.02.2024 23:59", "02.02.2024 00:00", "02.02.2024 00:01"]],
    [['"Feb 29, 2024 23:59:00"', '"Mar 1, 2024 00:00:00"', '"Mar 1, 2024 00:01:00"']],
    [["29-Feb-24 23:59 CET", "1-Mar-24 0:00 CET", "1-Mar-24 0:01 CET"]],
    [["45351.99930556", "45352", "45352.00069444"]],
    [["9:59:00", "10:00:00", "10:01:00"]],
    [["0s", "1m", "120s"]],
  ])("times such as %j", (times) => expect(read(`Time,req/s\n${rows(times)}`)).toEqual(MINUTES));

  test.each([
    ["semicolons and decimal commas", `Zeit;rps\n${rows(ISO, ["950", "1.200,5", "80"], ";")}`],
    ["tabs", TABLE.replaceAll(",", "\t")],
    ["a sep= line", `sep=;\r\n${TABLE.replaceAll(",", ";")}`],
    ["a title", `Checkout traffic, 2024\n2024-03-01\n\n${TABLE}`],
    ["empty rows", TABLE.replaceAll("\n", "\r\n,\r\n\r\n")],
    ["rows out of order", `time,rps\n${rows(ISO).split("\n").toReversed().join("\n")}`],
    ["a row of units", `time,requests\nUTC,[req/min]\n${rows(ISO, [57000, 72030, 4800])}`],
    ["a row of units that gives none", `time,rpm\n,-\n${rows(ISO, [57000, 72030, 4800])}`],
    ["a unit for the time", `time,load\nmin,1/s\n${rows([0, 1, 2])}\n`.repeat(2)],
    ["headings that look like units, under a title", `Checkout,\nmin,rps\n${rows([0, 1, 2])}`],
    ["two exports joined", TABLE + TABLE],
    ["thousands separators", `time,rps\n${rows(ISO, ["950", '"1,200.5"', "80"])}`],
    ["Grafana's formatted values", `"Time","api"\n${rows(ISO, ["950 req/s", "1.2005K req/s", "80 req/s"])}`],
    ["a rate a minute", `time,requests_per_minute\n${rows(ISO, [57000, 72030, 4800])}`],
    [
      "the time last, and text",
      `region,rps,time\n${ISO.map((time, i) => `eu,${MINUTES.rates[i]},${time}`).join("\n")}`,
    ],
    ["a line break in the first row", `time,rps,note\n${rows(ISO, ['950,"a\r\nb"', 1200.5, 80])}`],
    ["date and time apart", `date,time,rps\n${rows(ISO).replaceAll("T", ",")}`],
    ["a heading that gives the unit", `minute,rps\n${rows([0, 1, 2])}`],
    ["an unnamed index", `,time,rps\n${rows(EPOCH.map((time, i) => `${i},${time}`))}`],
  ])("%s", (_, text) => expect(read(text)).toEqual(MINUTES));

  test("CloudWatch's sums are refused until per says what they are", () => {
    const text = `Id,m1\nStatusCode,Complete\nMessages,\nPeriod,60\nLabel,RequestCount\n${rows(ISO, [57000, 72030, 4800])}`;
    expect(refusals(() => read(text))[0]).toMatch(/"RequestCount" may be counts or rates. Add per: 1m/);
    expect(read(text, { per: 60e6 })).toEqual(MINUTES);
  });

  test.each(["GET /m/home count", "ops-gateway Sum", "60 * sum(rate(requests[1m]))"])(
    "%j states no unit",
    (heading) => {
      expect(refusals(() => read(`time,${heading}\n${rows(ISO)}`))[0]).toMatch(/may be counts or rates/);
    },
  );

  test("what had to be assumed is said", () => {
    expect(read(rows([0, 60, 120]))).toEqual({
      ...MINUTES,
      assumptions: [expect.stringMatching(/timeUnit: s/), expect.stringMatching(/per: 1s/)],
    });
  });

  test("columns are chosen by name or position, and added up", () => {
    const text = `Time,200,500\n${rows(EPOCH, ["10,1", "20,", "30,3"])}`;
    expect(refusals(() => read(text))[0]).toMatch(/^t:1: 2 columns could be the traffic: "200", "500"/);
    expect(read(text, { column: ["200"] }).rates).toEqual([10, 20, 30]);
    expect(read(text, { column: ["2"] }).rates).toEqual([10, 20, 30]);
    expect(read(text, { column: ["*"] }).rates).toEqual([11, 20, 33]);
    expect(refusals(() => read(text, { column: ["501"] }))[0]).toMatch(/Did you mean "500"/);
  });

  test("a column keeps its heading over a row of units", () => {
    const text = `time,reads,writes\ns,1/s,1/s\n${rows([0, 60], ["10,1", "20,2"])}`;
    expect(read(text, { column: ["writes"], timeColumn: "time" }).rates).toEqual([1, 2]);
  });

  test("gaps hold the rate before, with a warning, or are zero", () => {
    const text = "seconds,rps\n0,5\n10,null\n20,7\n60,8\n70,9";
    expect(read(text)).toEqual({
      edges: [0, 10, 20, 60, 70, 80],
      rates: [5, 5, 7, 8, 9],
      assumptions: [expect.stringMatching(/missing in 2 places, from line 3/)],
    });
    expect(read("seconds,rps\n0,\n10,4").rates).toEqual([4, 4]);
    expect(read(text, { gaps: "zero" })).toEqual({
      edges: [0, 10, 20, 30, 60, 70, 80],
      rates: [5, 0, 7, 0, 8, 9],
      assumptions: [],
    });
  });

  test.each([
    [
      "t,rps\n01/02/2024,1\n01/03/2024,2",
      /^t:3: .*dateOrder/,
      { dateOrder: "day-first" },
      { edges: [0, 29 * 86400, 58 * 86400] },
    ],
    ["seconds;rps\n0;1,250\n1;2", /^t:2: .*decimal/, { decimal: "comma" }, { rates: [1.25, 2] }],
    ["seconds;rps\n0;1.250\n1;2", /^t:2: .*decimal/, { decimal: "comma" }, { rates: [1250, 2] }],
    ["t,rps\n45351,1\n45352,2", /^t:2: .*timeUnit/, { timeUnit: "d" }, { edges: [0, 86400, 172800] }],
    [
      "start,end,rps\n10:00,10:01,1\n10:01,10:05,2",
      /^t:1: .*timeColumn/,
      { timeColumn: "start" },
      { edges: [0, 60, 120] },
    ],
  ])("%j is ambiguous until an option settles it", (text, message, options, result) => {
    expect(refusals(() => read(text))[0]).toMatch(message);
    expect(read(text, options)).toMatchObject(result);
  });

  test.each([
    ["", /empty/],
    ["rps\n1\n2", /a time and a number/],
    [`time,rps\n${ISO[0]},5`, /at least two/],
    [`${TABLE}${ISO[0]},1`, /^t:5: .*same time as line 2/],
    [`${TABLE}Total,2230`, /^t:5: "Total" is not a time/],
    [`${TABLE}2024-02-30T00:00:00Z,1`, /^t:5: .*not a time/],
    [`${TABLE}2024-03-01 00:02:00,1`, /^t:5: .*all times alike/],
    [TABLE.replace("23:59", "23;59"), /^t:2: .*not a time/],
    [TABLE.replace(ISO[0], ""), /^t:2: .*no time/],
    [TABLE.replace("950", "-950"), /^t:2: .*negative/],
    [TABLE.replace("80", "80 ms"), /^t:4: .*not a number/],
    [TABLE.replace("80", '"80,5"'), /^t:4: .*line 3 has "1200.5"/],
    [TABLE.replace("1200.5", "1200,5"), /^t:3: .*more cells than the header/],
    [TABLE.replace("80", '"80'), /not valid CSV/],
    ["t,rps\n23:59,1\n00:00,2", /^t:3: .*midnight/],
    [`t,rps\n${EPOCH[0]},1\n${EPOCH[1]}000,2`, /^t:3: .*same unit/],
    ["t,rps\n20240301100000,1\n20240301100100,2", /does not show its unit/],
  ])("refusal %#", (text, message) => expect(refusals(() => read(text))).toEqual([expect.stringMatching(message)]));

  test("a row of empty cells is held to the limits too", () => {
    expect(refusals(() => read(TABLE + ",".repeat(2000)))[0]).toMatch(/^t:5: .*limit of 2000 columns/);
    expect(refusals(() => read(TABLE + ",".repeat(2 ** 21)))[0]).toMatch(/^t:5: .*Max Record Size/);
  });

  test("the rows past those that show the layout are read too", () => {
    const text = `A title\ntime,rps\n${Array.from({ length: 5000 }, (_, i) => `${EPOCH[0] + i},${i}`).join("\r\n")}`;
    expect(read(text).rates).toEqual([...Array(5000).keys()]);
    expect(refusals(() => read(`${text}\r\nx,1`))[0]).toMatch(/^t:5003: /);
  });
});

describe("Prometheus", () => {
  const series = (metric, values) => ({ metric, values: EPOCH.map((time, i) => [time, String(values[i])]) });
  const answer = (...result) => JSON.stringify({ status: "success", data: { resultType: "matrix", result } });

  test("a range query's answer, or promtool's", () => {
    expect(read(answer(series({}, MINUTES.rates)), { per: 1e6 })).toEqual(MINUTES);
    expect(read(JSON.stringify([series({ __name__: "job:requests:rate5m" }, MINUTES.rates)]))).toEqual(MINUTES);
  });

  test("JSON that is small on disk and huge in memory is refused unparsed", () => {
    expect(refusals(() => read(`[${"{},".repeat(5e6)}{}]`))[0]).toMatch(/limit of 10000000 values/);
  });

  test("series are chosen by label, and added up", () => {
    const text = answer(series({ code: "200" }, [1, 2, 3]), series({ code: "500" }, [10, "NaN", 30]));
    expect(refusals(() => read(text))[0]).toMatch(/"{code=200}", "{code=500}"/);
    expect(read(text, { column: ["code=200"] }).rates).toEqual([1, 2, 3]);
    expect(read(text, { column: ["*"] }).rates).toEqual([11, 2, 33]);
  });

  test.each([
    [answer(), /matched no series/],
    [answer({ metric: {}, value: [1, "1"] }), /instant query/],
    [answer(series({ __name__: "http_requests_total" }, [1, 2, 3])), /counter/],
    [answer(series({}, [1, "+Inf", 3])), /point 2 of/],
    ['{"status": "error", "error": "timed out"}', /query failed: "timed out"/],
    ['{\n"status": "success"\n"data": 1}', /^t:3: this is not valid JSON/],
  ])("refusal %#", (text, message) => expect(refusals(() => read(text))).toEqual([expect.stringMatching(message)]));
});

describe("in a scenario", () => {
  const scenario = BASE.replace("kind: even, rate: 10/s", "kind: replay, file: t.csv, scale: 0.1").replace("10s", "5m");

  test("a run sends the area under the curve, and the file is read once", () => {
    const folder = folderWith({ "s.yaml": scenario, "t.csv": `\uFEFF${TABLE}` });
    const loaded = loadScenario(join(folder, "s.yaml"));
    expect(loaded.trafficFiles).toEqual([join(folder, "t.csv")]);
    rmSync(join(folder, "t.csv"));
    const doubled = loaded.with({ set: ["clients.app.traffic.0.scale=0.2"] });
    const area = 0.2 * 60 * (950 + 1200.5 + 80);
    expect(Math.abs(runOnce(doubled.scenario, { seed: 1 }).metrics.operations - area)).toBeLessThan(
      4 * Math.sqrt(area),
    );
  });

  test("a missing file is reported at its line, with the other errors", () => {
    const file = join(folderWith({ "s.yaml": `${scenario}sed: 1` }), "s.yaml");
    expect(refusals(() => loadScenario(file))).toEqual([
      expect.stringMatching(/s.yaml:5:31: .*t.csv: there is no such file/),
      expect.stringMatching(/s.yaml:15:1: /),
    ]);
  });

  test("an assumption becomes a warning at that line", () => {
    const file = join(folderWith({ "s.yaml": scenario, "t.csv": rows(ISO) }), "s.yaml");
    expect(loadScenario(file).warnings).toMatchObject([{ line: 5, message: expect.stringMatching(/per: 1s/) }]);
  });
});
