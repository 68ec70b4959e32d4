import { constants } from "node:os";

const pending = new Set();

process.on("exit", () => {
  for (const release of pending) release();
});
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

/** Returns a function that runs `release` once. If nothing has called it by the time the process exits, the exit does. */
export function releasedAtExit(release) {
  pending.add(release);
  return () => {
    if (pending.delete(release)) release();
  };
}
