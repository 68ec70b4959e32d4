import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { generatedGraph } from "./generated-graph.mjs";
import { against, beside, CLI, markdownTable, timed, typical } from "./measure.mjs";
import { WORKLOADS } from "./workloads.mjs";

const RATE = "clients.app.traffic.0.rate";

/** One service that collapses above a third of its capacity. */
function fragile(size, seconds = 120) {
  return {
    duration: `${seconds}s`,
    clients: {
      app: {
        traffic: [{ kind: "poisson", rate: `${50 * size}/s` }],
        calls: { db: { timeout: "1s", retry: { attempts: 3 } } },
      },
    },
    services: {
      db: { workers: 5 * size, latency: { kind: "exponential", mean: "50ms" }, queue: { limit: 400 * size } },
    },
    faults: [{ kind: "slowdown", target: "db", at: `${seconds / 10}s`, for: `${seconds / 10}s`, factor: 10 }],
    expect: ["amplification <= 3"],
  };
}

function virtualServices(count) {
  const http = (host) => [
    { route: [{ destination: { host } }], timeout: "2s", retries: { attempts: 2, retryOn: "5xx" } },
  ];
  const items = Array.from({ length: count }, (_, i) => ({
    apiVersion: "networking.istio.io/v1",
    kind: "VirtualService",
    metadata: { name: `service-${i}` },
    spec: { hosts: [`service-${i}`], http: http(`service-${i}`) },
  }));
  return JSON.stringify({ apiVersion: "v1", kind: "List", items });
}

function trafficCsv(rows) {
  const line = (_, i) => `${new Date(1.8e12 + i * 1000).toISOString()},${(1 + Math.sin(i / 500)).toFixed(3)}`;
  return ["time,requests per second", ...Array.from({ length: rows }, line)].join("\n");
}

/** Each gives, for a size, the command's arguments and the library call that does the same, if there is one. */
function cases({ folder, writeInput, writeScenario }) {
  const out = (name) => join(folder, name);
  const onFragile = (command, args, call, options) => (size) => {
    const file = writeScenario(fragile(size));
    return { args: [command, file, ...args(size)], library: [call, file, options(size)] };
  };
  const none = () => [];
  const points = (size) => `${RATE}=10/s..100/s:count=${1000 * size}`;
  return {
    "run, with its control and charts": onFragile("run", none, "simulate", () => ({ control: true })),
    "run --csv --html, 1,000 shards": (size) => ({
      args: ["run", writeScenario(WORKLOADS["1,000 shards"](size)), "--csv", out("a.csv"), "--html", out("a.html")],
    }),
    "run --trace": (size) => ({ args: ["run", writeScenario(fragile(size * 10)), "--trace"] }),
    "run, replaying a million CSV rows": (size) => {
      const scenario = { ...fragile(1), duration: `${100_000 * size}s` };
      scenario.clients.app.traffic = [{ kind: "replay", file: writeInput(trafficCsv(100_000 * size), "csv") }];
      const file = writeScenario(scenario);
      return { args: ["run", file, "--json"], library: ["simulate", file, {}] };
    },
    "compare --jitter": onFragile(
      "compare",
      () => ["--jitter", "none,full"],
      "compare",
      () => ({ jitter: ["none", "full"] }),
    ),
    check: onFragile("check", none, "check", () => ({})),
    "explain, 200 services": (size) => {
      const file = writeScenario({ duration: "1m", ...generatedGraph({ seed: 4, layers: 10, width: 2 * size }) });
      return { args: ["explain", file], library: ["explain", file, {}] };
    },
    "sweep, 10,000 small runs": (size) => {
      const file = writeScenario(fragile(1, 60));
      return {
        args: ["sweep", file, "--vary", points(size), "--seeds", "1", "--csv", out("a.csv")],
        library: ["sweep", file, { vary: [points(size)], seeds: 1 }],
      };
    },
    "merge, 10,000 runs": (size) => {
      const sweep = [CLI, "sweep", writeScenario(fragile(1, 5)), "--vary", points(size), "--seeds", "1", "--shard"];
      const shards = ["1/2", "2/2"].map((shard, i) => {
        writeFileSync(out(`shard-${size}-${i}.json`), timed([...sweep, shard], { cwd: folder }).stdout);
        return out(`shard-${size}-${i}.json`);
      });
      return { args: ["merge", ...shards] };
    },
    tipping: onFragile(
      "tipping",
      (size) => ["--vary", RATE, "--from", `${10 * size}/s`, "--to", `${90 * size}/s`],
      "tipping",
      (size) => ({ vary: RATE, from: `${10 * size}/s`, to: `${90 * size}/s` }),
    ),
    tune: onFragile("tune", none, "tune", () => ({})),
    "import, 200 routes": (size) => ({ args: ["import", writeInput(virtualServices(20 * size), "json")] }),
  };
}

export function commands(context) {
  const cwd = context.folder;
  const pair = (results, read) =>
    results
      .map((result) => (result ? read(result).toFixed(0) : ""))
      .filter(Boolean)
      .join(", ");
  const rows = Object.entries(cases(context))
    .filter(([name]) => context.wanted(name))
    .map(([name, make]) => {
      const inputs = [1, 10].map(make);
      const cli = inputs.map(({ args }) => typical(3, () => timed([CLI, ...args], { cwd, withMemory: true })));
      const library = inputs.map(
        ({ library }) =>
          library && JSON.parse(timed([beside("library-call.mjs"), JSON.stringify(library)], { cwd }).stdout),
      );
      const growth = against(cli[1].ms / cli[0].ms, 12, "x", 1);
      return [
        name,
        pair(cli, ({ ms }) => ms),
        growth,
        pair(library, ({ ms }) => ms),
        pair(cli, ({ megabytes }) => megabytes),
      ];
    });
  const fixed = ["list", "schema"]
    .filter(context.wanted)
    .map((name) => [name, typical(3, () => timed([CLI, name])).ms.toFixed(0), "", "", ""]);
  const header = ["Command", "CLI ms: small, large", "10x work takes", "Library ms: small, large", "MB: small, large"];
  return markdownTable(header, [...rows, ...fixed]);
}
