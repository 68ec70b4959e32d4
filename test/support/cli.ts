import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const CLI = fileURLToPath(new URL("../../dist/cli.cjs", import.meta.url));

/** Runs the built command, unswayed by the terminal or the CI system that the tests run in. */
export function cli(args: string[], { cwd, env }: { cwd?: string; env?: Record<string, string> } = {}) {
  const { GITHUB_ACTIONS, FORCE_COLOR, NO_COLOR, COLUMNS, ...inherited } = process.env;
  const options = { cwd, env: { ...inherited, ...env }, encoding: "utf8", maxBuffer: 1 << 28 } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], { ...options, timeout: 110_000 });
  return { status, stdout, stderr };
}

/** A folder with the given files in it, which is removed when the test ends. */
export function tempDir(files: Record<string, string> = {}) {
  const dir = mkdtempSync(join(tmpdir(), "retrystorm-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(dir, name), text);
  return dir;
}
