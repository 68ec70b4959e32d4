import type { Command } from "commander";
import { addCommand, SCENARIO_ARGUMENT, SIMULATION_OPTIONS } from "../command.js";
import { addBaselineOptions, SHARD_OPTION } from "./study-commands.js";

export function addRunCommands(program: Command): void {
  addCommand(program, {
    name: "run",
    summary: "simulate a scenario, and say what its retries did",
    argument: SCENARIO_ARGUMENT,
    shared: SIMULATION_OPTIONS,
    defaultSeeds: 1,
    examples: [
      "run payment-outage",
      "run payment-outage --variant full-jitter --seeds 10",
      "run checkout.yaml --set services.payments.workers=80 --json",
      "run checkout.yaml --watch",
    ],
    load: async () => (await import("./run.js")).runCommand,
  }).option("--watch", "run again whenever the scenario is saved");

  addCommand(program, {
    name: "compare",
    summary: "run variants, files or policies on the same seeds",
    argument: ["<scenarios...>", "one scenario, for its variants, or several"],
    shared: SIMULATION_OPTIONS,
    defaultSeeds: 10,
    examples: [
      "compare payment-outage",
      "compare before.yaml after.yaml",
      "compare checkout.yaml --jitter none,equal,full,decorrelated",
      "compare checkout.yaml --budget --breaker",
      "compare checkout.yaml --budget '{kind: tokens, size: 50, perSuccess: 0.1}'",
    ],
    load: async () => (await import("./compare.js")).compareCommand,
  })
    .option("--jitter <kinds>", "try these kinds of jitter, such as none,equal,full")
    .option("--budget [yaml]", "try a retry budget: a usual one, or the one given")
    .option("--breaker [yaml]", "try a circuit breaker, likewise");

  const check = addCommand(program, {
    name: "check",
    summary: "hold scenarios to their expect lines, as a CI gate",
    argument: ["<paths...>", "scenario files, folders of them, or bundled names"],
    shared: SIMULATION_OPTIONS,
    defaultSeeds: 10,
    examples: ["check checkout.yaml", "check scenarios/ --seeds 50", "check scenarios/ --baseline baseline.json"],
    load: async () => (await import("./check.js")).checkCommand,
  });
  addBaselineOptions(check).option(...SHARD_OPTION);

  addCommand(program, {
    name: "explain",
    summary: "work out worst cases and flag risky policies, without simulating",
    argument: SCENARIO_ARGUMENT,
    shared: ["variant", "set", "plugin", "json"],
    examples: ["explain payment-outage", "explain checkout.yaml --sla 800ms"],
    load: async () => (await import("./explain.js")).explainCommand,
  }).option("--sla <duration>", "how long users allow an operation (default: the scenario's slo.latency)");
}
