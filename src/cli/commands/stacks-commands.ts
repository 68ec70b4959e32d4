import type { Command } from "commander";
import { addCommand, collect } from "../command.js";

export function addStackCommands(program: Command): void {
  addCommand(program, {
    name: "import",
    summary: "turn Istio, Envoy, Linkerd, Gateway API, gRPC or Resilience4j config into a scenario",
    argument: ["<files...>", "YAML or JSON files, read together"],
    examples: [
      "import virtual-service.yaml destination-rule.yaml",
      "import application.yml --route payments --out payments.yaml",
    ],
    load: async () => (await import("./import.js")).importCommand,
  })
    .option("--route <name>", "keep only this route (repeatable)", collect)
    .option("--out <file>", "write the scenario to a new file; an existing one is never replaced");
}
