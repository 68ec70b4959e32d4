import { against, beside, CLI, markdownTable, pairedRatio, timed } from "./measure.mjs";
import { WORKLOADS } from "./workloads.mjs";

const detailOf = ({ ms, yardstickMs }) => `${ms.toFixed(0)} ms against ${yardstickMs.toFixed(0)} ms`;
const FLOOR_TARGETS = { steady: 2, storm: 3 };

export function headline({ folder, writeScenario }) {
  const rows = [];
  for (const [name, target] of Object.entries(FLOOR_TARGETS)) {
    const file = writeScenario(WORKLOADS[name](1));
    const run = (seconds) => [CLI, "run", file, "--json", "--set", `duration=${seconds}s`];
    const { ratio, ms, yardstickMs, own, yardstick } = pairedRatio(run(600), [beside("floor.mjs"), name, "600"], 7);
    const { attempts } = JSON.parse(own.stdout).metrics;
    if (Math.abs(attempts / JSON.parse(yardstick.stdout).attempts - 1) > 0.02) {
      throw new Error(`${name} does not do the same work as the floor`);
    }
    const [short, long] = [120, 1200].map((seconds) => timed(run(seconds), { withMemory: true }).megabytes);
    const detail = `${detailOf({ ms, yardstickMs })}; ${(attempts / ms / 1000).toFixed(1)} million attempts a second`;
    rows.push(
      [`\`${name}\`, 600 s, ÷ the floor`, against(ratio, target, "x"), `${target}x`, detail],
      [`\`${name}\`, peak memory over 120 s`, against(short, 150, " MB", 0), "150 MB", ""],
      ["the same over 1,200 s, ÷ that", against(long / short, 1.2, "x"), "1.2x", `${long.toFixed(0)} MB`],
    );
  }
  for (const [args, target] of [
    [["run", "payment-outage"], 5],
    [["--help"], 1.6],
  ]) {
    const start = pairedRatio([CLI, ...args], ["-e", "0"], 21);
    rows.push([
      `\`${args.join(" ")}\` ÷ \`node -e 0\``,
      against(start.ratio, target, "x"),
      `${target}x`,
      detailOf(start),
    ]);
  }
  const tune = pairedRatio([CLI, "tune", "payment-outage"], [CLI, "compare", "payment-outage"], 1);
  rows.push([
    "`tune payment-outage` ÷ `compare payment-outage`",
    against(tune.ratio, 30, "x", 1),
    "30x",
    detailOf(tune),
  ]);
  const file = writeScenario(WORKLOADS.steady(1));
  const sweep = (jobs) => [
    CLI,
    "sweep",
    file,
    "--vary",
    "services.server.workers=100..179",
    "--resume-in",
    folder,
    "--jobs",
    jobs,
  ];
  const cores = pairedRatio(sweep("1"), sweep("2"), 1);
  const speedUp = `${cores.ratio.toFixed(2)}x${cores.ratio < 1.7 ? " (missed)" : ""}`;
  rows.push(["A sweep of 400 runs on one thread ÷ on two", speedUp, "at least 1.7x", detailOf(cores)]);
  return markdownTable(["Measure", "Result", "Target", "Detail"], rows);
}
