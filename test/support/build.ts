import { execFileSync } from "node:child_process";

/** The command's tests and the worker threads run from dist/. */
export function setup() {
  execFileSync(process.execPath, ["scripts/build.mjs", "--no-types"], { stdio: "inherit" });
}
