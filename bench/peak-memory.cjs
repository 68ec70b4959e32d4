// Preloaded into a measured process, whose peak resident memory only it can read on every platform.
if (require("node:worker_threads").isMainThread) {
  process.on("exit", () => process.stderr.write(`peak kB: ${process.resourceUsage().maxRSS}\n`));
}
