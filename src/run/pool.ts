import { Tinypool } from "tinypool";
import type { Outcome } from "./outcome.js";
import { MOST_THREADS } from "./pace.js";
import type { Task } from "./worker.js";

const IDLE_MS = 2000;

// Idle workers keep no process alive, so nobody has to close the pool.
const pool = new Tinypool({
  filename: new URL("../../dist/chunks/worker.js", import.meta.url).href,
  minThreads: 0,
  maxThreads: MOST_THREADS,
  idleTimeout: IDLE_MS,
});
// A worker that dies with a batch rejects that batch. One that dies idle has lost nothing.
pool.on("error", () => {});

const watched = new WeakSet<object>();

/** Aborting ends the worker. The outcomes are those of the first tasks, and at least one. */
export function runOnWorker(tasks: readonly Task[], signal: AbortSignal): Promise<Outcome[]> {
  const outcomes = pool.run(tasks, { signal });
  for (const thread of pool.threads) {
    if (watched.has(thread)) continue;
    watched.add(thread);
    // The pool notices a worker's error but not its exit, and would wait for ever.
    thread.once("exit", (code) => {
      if (pool.threads.includes(thread)) thread.emit("error", new Error(`it exited with code ${code}`));
    });
  }
  return outcomes;
}
