import { fork } from "node:child_process";
import { releasedAtExit } from "../cleanup.mjs";

/** Starts a process that holds any number of providers, each with ports of its own. */
export function startProviderHost() {
  const child = fork(new URL("main.mjs", import.meta.url), { serialization: "advanced" });
  const replies = [];
  child.on("message", ({ ticket, result }) => replies[ticket](result));
  child.on("exit", (code) => {
    if (code) throw new Error(`the provider's process ended with code ${code}`);
  });
  const ask = (command, ...args) =>
    new Promise((resolve) => child.send({ ticket: replies.push(resolve) - 1, command, args }));

  return {
    async open(spec) {
      const { id, ports } = await ask("open", spec);
      return {
        ports,
        /** Replaces the faults. Each has `fromMs` and `untilMs` on the clock of `nowMs`. */
        setFaults: (faults) => ask("setFaults", id, faults),
        /** The arrivals and service times since it was last asked. */
        takeLog: () => ask("takeLog", id),
      };
    },
    stop: releasedAtExit(() => child.kill("SIGKILL")),
  };
}
