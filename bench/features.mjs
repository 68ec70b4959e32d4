import { against, beside, CLI, markdownTable, timed, typical } from "./measure.mjs";
import { WORKLOADS } from "./workloads.mjs";

export function features({ writeScenario, wanted }) {
  const plugin = beside("plugin.mjs");
  const rows = [];
  let steadyNs = 0;
  for (const [name, workload] of Object.entries(WORKLOADS)) {
    if (name !== "steady" && !wanted(name)) continue;
    const files = [1, 10].map((size) => writeScenario(workload(size)));
    const library = files.map((file) =>
      typical(3, () =>
        JSON.parse(timed([beside("library-call.mjs"), JSON.stringify(["simulate", file, { plugin }])]).stdout),
      ),
    );
    const cli = files.map((file) => timed([CLI, "run", file, "--json", "--plugin", plugin], { withMemory: true }));
    const [small, large] = library;
    const ns = (large.ms * 1e6) / large.attempts;
    steadyNs ||= ns;
    rows.push([
      name,
      (large.attempts / 1e6).toFixed(1),
      ns.toFixed(0),
      against(ns / steadyNs, 3, "x", 1),
      against((10 * (large.ms / large.attempts)) / (small.ms / small.attempts), 12, "x", 1),
      cli.map(({ ms }) => ms.toFixed(0)).join(", "),
      `${cli[0].megabytes.toFixed(0)}, ${against(cli[1].megabytes, 400, "", 0)}`,
    ]);
  }
  const header = [
    "Workload",
    "Million attempts",
    "ns each",
    "÷ steady",
    "10x work takes",
    "CLI ms: small, large",
    "MB: small, large",
  ];
  return markdownTable(header, rows);
}
