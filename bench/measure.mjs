import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
export const CLI = beside("../dist/cli.cjs");

/** Runs Node once. The time is that of the whole process. */
export function timed(args, { withMemory = false, cwd } = {}) {
  const preload = withMemory ? ["--require", beside("peak-memory.cjs")] : [];
  const started = performance.now();
  const child = spawnSync(process.execPath, [...preload, ...args], { cwd, encoding: "utf8", maxBuffer: 1 << 30 });
  const ms = performance.now() - started;
  if (child.status !== 0) throw new Error(`node ${args.join(" ")} exited with ${child.status}:\n${child.stderr}`);
  return { ms, stdout: child.stdout, megabytes: Number(/peak kB: (\d+)/.exec(child.stderr)?.[1]) / 1024 };
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** The median of paired ratios. Taking turns keeps a change in the machine's speed out of them. */
export function pairedRatio(args, yardstickArgs, pairs) {
  const runs = Array.from({ length: pairs }, () => ({ yardstick: timed(yardstickArgs), own: timed(args) }));
  return {
    ratio: median(runs.map(({ own, yardstick }) => own.ms / yardstick.ms)),
    ms: median(runs.map(({ own }) => own.ms)),
    yardstickMs: median(runs.map(({ yardstick }) => yardstick.ms)),
    ...runs[0],
  };
}

/** The run with the median time. */
export function typical(repeats, measure) {
  return Array.from({ length: repeats }, measure).sort((a, b) => a.ms - b.ms)[repeats >> 1];
}

export function markdownTable(header, rows) {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** A figure, marked when it is past its target. */
export function against(value, most, unit, digits = 2) {
  return `${value.toFixed(digits)}${unit}${value > most ? " (missed)" : ""}`;
}
