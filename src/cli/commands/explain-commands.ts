import type { Command } from "commander";
import { addCommand, SCENARIO_ARGUMENT } from "../command.js";

export function addExplainCommands(program: Command): void {
  addCommand(program, {
    name: "explain",
    summary: "work out worst cases and flag risky policies, without simulating",
    argument: SCENARIO_ARGUMENT,
    shared: ["variant", "set", "plugin", "json"],
    examples: ["explain payment-outage", "explain checkout.yaml --sla 800ms"],
    load: async () => (await import("./explain.js")).explainCommand,
  }).option("--sla <duration>", "how long users allow an operation (default: the scenario's slo.latency)");
}
